cudalab_tests(trace NAMES tracing USES running)
