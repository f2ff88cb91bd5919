# The given program passes 0 and 256, and fails the other five.
format: 1
title: A class to try grading on
course: .
lessons:
  - id: ramp
    points: 10
    hidden:
      - args: ["64"]
      - args: ["1"]
      - args: ["200"]
      - args: ["256"]
