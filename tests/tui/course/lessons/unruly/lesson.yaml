format: 1
title: "Noise \e[2J in a title"
summary: It hangs, prints escape codes or floods its output.
limits: {seconds: 600, output_kb: 8192}
cases:
  - args: [hang]
  - args: [escapes]
  - args: [flood]
steps:
  - title: Anything but calm
    symptom: It depends on the case.
    repair: Calm down.
    hints: [Look at the argument.]
    expect:
      - {case: 2, outcome: exited, output: wrong}
