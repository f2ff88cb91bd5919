format: 1
chapters:
  - title: Grading
    lessons: [ramp]
