target_sources(grade PRIVATE)
