cudalab_tests(lessons NAMES device_sgemm style USES support)
