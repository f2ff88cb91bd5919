cudalab_module(classroom STATIC SOURCES classroom.c USES grade support)
target_compile_definitions(classroom PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")

foreach(name archives choices exports gradebooks results)
  cudalab_test(intake-${name} SOURCES ${name}.c USES classroom)
endforeach()

cudalab_test(intake-slurm SOURCES slurm.c USES grade support)
cudalab_test(intake-summary SOURCES summary.c USES support)
add_dependencies(test-intake-slurm product)
add_dependencies(test-intake-summary product)
