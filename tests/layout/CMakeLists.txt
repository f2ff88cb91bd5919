cudalab_tests(layout NAMES includes links USES support)
