add_library(classroom STATIC classroom.c)
target_link_libraries(classroom PUBLIC grade support)

cudalab_tests(grade
  NAMES assignment/file assignment/new assignment/packs assignment/seal
        intake/archives intake/choices intake/exports
        marking/grading marking/rules
        cluster/slurm results/gradebooks results/results results/summary
  USES classroom)

cudalab_test(grade-sandbox SOURCES sandbox/sandbox.c USES classroom)
cudalab_test(grade-sandbox-filter
  SOURCES sandbox/filter.c ${PROJECT_SOURCE_DIR}/src/run/supervisor/filter.c
  USES support PkgConfig::SECCOMP)
