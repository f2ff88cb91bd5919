target_sources(grade PRIVATE bundle.c choice.c class.c delivery.c item.c name.c roster.c starters.c
                             submitters.c unpack.c)
target_link_libraries(grade PRIVATE PkgConfig::YAML)
