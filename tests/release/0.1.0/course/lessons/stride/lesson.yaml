format: 3
title: A strided store
summary: The answer is right, but each store has a sector to itself.
files: [include/side.h]
tolerance: {relative: 0.00001}
optimize: true
budget: {sectors: 1.25}
teaches: [leak]
steps:
  - title: Too many sectors
    symptom: The output is right.
    repair: Let threadIdx.x run along a row.
    hints: ["Where do neighbouring threads store?", Swap the two indices.]
    expect:
      - {outcome: exited, code: 0, output: right, over_budget: [sectors]}
