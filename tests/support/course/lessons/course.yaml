format: 1
chapters:
  - title: Memory
    lessons: [squares]
  - title: Building
    lessons: [greeting]
