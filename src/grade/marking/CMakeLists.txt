target_sources(grade PRIVATE mark.c)
target_link_libraries(grade PRIVATE m)
