target_sources(grade PRIVATE card.c draft.c feedback.c gradescope.c inert.c manifest.c obstacles.c results.c
                             table.c)
target_link_libraries(grade PRIVATE m)
