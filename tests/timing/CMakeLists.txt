cudalab_tests(timing NAMES estimate USES device support)
cudalab_tests(timing NAMES clocks USES support)
