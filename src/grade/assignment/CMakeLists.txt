target_sources(grade PRIVATE assignment.c fingerprint.c grader_pack.c)
