target_sources(lab PRIVATE)
