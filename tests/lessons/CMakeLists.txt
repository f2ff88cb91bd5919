cudalab_test(lessons-style SOURCES style.c USES support)
cudalab_test(lessons-device-sgemm SOURCES device_sgemm.c USES support)
add_dependencies(test-lessons-device-sgemm product)
