format: 1
chapters:
  - title: Arithmetic
    lessons: [sums]
  - title: Misbehaviour
    lessons: [unruly, mangled]
