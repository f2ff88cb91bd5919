cudalab_tests(wire NAMES events names USES wire support)
