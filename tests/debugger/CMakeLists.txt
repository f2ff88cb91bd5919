add_library(tour OBJECT script/tour.c)
target_link_libraries(tour PUBLIC debugger support)
cudalab_tests(debugger NAMES script/language script/moves script/trouble script/walks USES tour)
cudalab_tests(debugger NAMES guides USES support)

cudalab_sources(sources queries)
cudalab_test(debugger-queries SOURCES ${sources} USES debugger support)
