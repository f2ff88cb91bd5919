target_sources(debug PRIVATE inspect.c)
