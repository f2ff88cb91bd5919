format: 1
title: Week 1
hints: true
lessons:
  - id: vector-add
    points: 10
    hidden: [{args: [4096]}]
  - {id: squares, points: 6, hidden: [{args: [20]}]}
  - {id: stride, points: 4, hints: false}
