# `cudalab assign assignment.yaml --out DIR` makes the packs for students and for the grader.
format: 1
title: Assignment 1
hints: true # all but each step's last; or false, or all
lessons:
  - id: "@ID@"
    points: 10
    # hidden: # cases that only the grader runs
    #   - args: [4096]
