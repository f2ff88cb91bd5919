cudalab_tests(checks NAMES counters/requests USES device support)
cudalab_sources(sources race)
cudalab_test(checks-race-model SOURCES ${sources} USES device support)
cudalab_tests(checks NAMES counters/lines counters/profile USES running)

add_executable(test-checks-scenarios scenarios.c)
target_link_libraries(test-checks-scenarios PRIVATE running)
add_dependencies(test-checks-scenarios product)

cudalab_test_programs(checks test-checks-scenarios scenarios/*.cu)
cudalab_test_programs(checks test-checks-scenarios scenarios/*.cu OPTIMIZE)

add_executable(test-checks-reported reported.c)
target_link_libraries(test-checks-reported PRIVATE running)
add_dependencies(test-checks-reported product)

cudalab_test_programs(checks test-checks-reported reported/all.cu)
cudalab_test_programs(checks test-checks-reported reported/all.cu OPTIMIZE)
cudalab_test_programs(checks test-checks-scenarios debug_scenarios/*.cu)
