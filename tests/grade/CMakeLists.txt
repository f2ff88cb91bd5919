add_library(classroom STATIC classroom.c)
target_link_libraries(classroom PUBLIC grade support)

cudalab_tests(grade
  NAMES assignment/file assignment/new assignment/packs assignment/seal
        intake/archives intake/choices intake/exports
        marking/grading marking/rules marking/sandbox
        cluster/slurm results/gradebooks results/results results/summary
  USES classroom)
