cudalab_tests(sim NAMES arithmetic USES device support)
cudalab_tests(sim NAMES shadow_slots supported USES sim ptx support)
cudalab_tests(sim NAMES lesson_statuses memory schedule USES running)

add_executable(test-sim-corpus corpus.c)
target_link_libraries(test-sim-corpus PRIVATE running)
add_dependencies(test-sim-corpus product)

# nvcc takes minutes over a debug build of Thrust's sorts.
cudalab_test_programs(sim test-sim-corpus corpus/*/*.cu EXCEPT thrust)
# The exceptions are slow to build, and use the same instructions either way.
cudalab_test_programs(sim test-sim-corpus corpus/programs/*.cu OPTIMIZE
                      EXCEPT "shared-barriers|random-numbers|volumes-and-surfaces")
cudalab_test_programs(sim test-sim-corpus instructions/*.cu)
cudalab_test_programs(sim test-sim-corpus corpus/status/optimized/*.cu OPTIMIZE)
