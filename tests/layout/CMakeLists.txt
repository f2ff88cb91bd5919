cudalab_tests(layout NAMES includes USES support)
