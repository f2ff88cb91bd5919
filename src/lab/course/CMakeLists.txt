target_sources(lab PRIVATE error.c)
