format: 1
title: Squares
summary: A copy asks for more than there is.
limits: {seconds: 50, output_kb: 64}
tolerance: {absolute: 0.001}
cases:
  - args: ["4"]
  - args: ["2"]
  - {args: ["9"], code: 2}
steps:
  - title: The copy is too large
    symptom: The copy fails.
    repair: Copy only n values.
    hints: [Look at the size., It is the host's.]
    expect:
      - outcome: exited
        code: 1
        first_failure: {api: cudaMemcpy, status: [cudaErrorInvalidValue]}
        output: wrong
  - title: Nothing is freed
    patch: 02-copy-less.patch
    detour: true
    expect:
      - {outcome: exited, code: 0, findings: [leak], output: right}
      - {case: 2, outcome: exited, prints: ["1"], output: right}
