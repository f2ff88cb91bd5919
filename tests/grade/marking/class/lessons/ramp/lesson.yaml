format: 2
title: A ramp
summary: The copy is too large, and the grid too small.
limits: {seconds: 5, output_kb: 64}
cases:
  - args: ["100"]
  - args: ["128"]
  - {args: ["0"], code: 2}
steps:
  - title: The copy is refused
    symptom: The copy back fails.
    repair: Copy only n values.
    hints: [How large is the device's array?]
    expect:
      - outcome: exited
        first_failure: {api: cudaMemcpy, status: [cudaErrorInvalidValue]}
  - title: The last values are missing
    patch: 02-copy-less.patch
    symptom: Only whole blocks are filled.
    repair: Round the number of blocks up.
    hints: [What is 100 / 64?]
    expect:
      - {outcome: exited, code: 1, output: wrong}
      - {case: 2, outcome: exited, code: 0, output: right}
  - title: One block
    patch: 03-one-block.patch
    detour: true
    symptom: Only the first block is filled.
    repair: Launch enough blocks for n.
    hints: [How many threads are there?]
    expect:
      - {outcome: exited, code: 1, prints: [64 of 100], output: wrong}
      - {case: 2, outcome: exited, code: 1, prints: [64 of 128], output: wrong}
