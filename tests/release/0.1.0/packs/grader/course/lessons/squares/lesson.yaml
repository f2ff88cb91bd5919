format: 1
title: Squares
summary: A table of squares has two faults.
cases:
  - args: ["8"]
  - args: ["3"]
  - args: ["33"]
    code: 2
steps:
  - title: The launch fails
    symptom: The kernel never runs.
    repair: Launch one block.
    hints: ["How many blocks are there?", A grid cannot be empty., Change the 0 to 1.]
    expect:
      - outcome: exited
        code: 1
        first_failure: {api: launch, status: [cudaErrorInvalidValue, cudaErrorInvalidConfiguration]}
  - title: The values are doubled
    patch: 02-one-block.patch
    symptom: No call fails, but the last square is wrong.
    repair: Multiply.
    hints: ["What is 7 + 7?", Look at the operator., Change the + to *.]
    expect:
      - {outcome: exited, code: 1, findings: [], output: wrong}
