target_sources(text PRIVATE
  access.c answer.c arrays.c grid.c lanes.c question.c report.c source.c stop.c threads.c
  timeline.c variables.c window.c)
