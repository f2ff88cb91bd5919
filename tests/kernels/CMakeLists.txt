cudalab_tests(kernels NAMES bench ladders USES support)
add_dependencies(test-kernels-bench pretend-driver)
