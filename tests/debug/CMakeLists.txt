add_library(tour OBJECT tour.c)
target_link_libraries(tour PUBLIC lab support)
target_compile_definitions(tour PRIVATE
  RUNTIME_FOLDER="${PROJECT_BINARY_DIR}/${CUDALAB_RUNTIME_DIR}")

foreach(name language moves trouble walks)
  cudalab_test(debug-${name} SOURCES ${name}.c USES tour)
  add_dependencies(test-debug-${name} product)
endforeach()
