target_sources(debug PRIVATE)
