# After each edit, `cudalab verify vector-add` says whether all of this still holds.
format: 2
title: "Vector add"
summary: Two vectors are added, and the end of the sum is missing.
limits: {seconds: 10, output_kb: 64}
# tolerance: {relative: 0.00001} # for floats; without it, numbers must match exactly
cases: # the program's arguments
  - args: [1000] # the first case shows the symptom
  - args: [31]
  - args: [{from: 257, to: 20000}] # drawn at random; graders draw it again, in secret
steps:
  - title: The last sums are missing
    symptom: No call fails, and the first sums are right, but the last ones are not.
    repair: Round the number of blocks up.
    hints: # the gentlest first; the last is the repair itself
      - Which is the first sum that is wrong, and how many threads does the launch start?
      - What does 1000 / 256 give in C?
      - Launch (n + THREADS - 1) / THREADS blocks.
    expect: # what the broken program does; if that changes, `verify` prints the new line
      - {outcome: exited, code: 1, findings: [uninitialised], output: undefined}
