format: 1
chapters:
  - title: Case studies
    lessons:
      - pointer-matrix
      - tiled-segfault
      - batched-sgemm
      - kernel-arguments
      - dynamic-cublas
