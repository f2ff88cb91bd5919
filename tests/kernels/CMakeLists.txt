cudalab_test(kernels-ladders SOURCES ladders.c USES support)
add_dependencies(test-kernels-ladders product)
