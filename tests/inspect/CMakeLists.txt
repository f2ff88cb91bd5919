cudalab_test(inspect SOURCES expressions.c main.c questions.c stops.c values.c USES lab support)
target_compile_definitions(test-inspect PRIVATE
  RUNTIME_FOLDER="${PROJECT_BINARY_DIR}/${CUDALAB_RUNTIME_DIR}")
add_dependencies(test-inspect product)
