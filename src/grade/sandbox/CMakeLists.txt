target_sources(grade PRIVATE listed_flags.c sandbox.c view.c)
