target_sources(tui PRIVATE
  debugger.c entry.c errand.c keys.c layout.c looking.c moving.c points.c snapshot.c views.c)
