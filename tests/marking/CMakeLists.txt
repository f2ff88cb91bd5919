foreach(name grading rules sandbox)
  cudalab_test(marking-${name} SOURCES ${name}.c USES grade support)
  target_compile_definitions(test-marking-${name} PRIVATE
    RUNTIME_FOLDER="${PROJECT_BINARY_DIR}/${CUDALAB_RUNTIME_DIR}")
  add_dependencies(test-marking-${name} product)
endforeach()
