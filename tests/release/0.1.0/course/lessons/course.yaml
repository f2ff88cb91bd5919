format: 1
chapters:
  - title: Faults
    lessons: [vector-add, squares]
  - title: Speed
    lessons: [stride]
