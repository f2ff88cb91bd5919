cudalab_module(cli OBJECT USES tui grade)
target_compile_definitions(cli PRIVATE CUDALAB_VERSION="${PROJECT_VERSION}")

add_executable(cudalab)
target_link_libraries(cudalab PRIVATE cli)
set_target_properties(cudalab PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The build tree has a copy of the course, so that it still works with the checkout moved away.
set(course_folders lessons broken fixed kernels)
list(TRANSFORM course_folders PREPEND ${PROJECT_SOURCE_DIR}/)
list(TRANSFORM course_folders APPEND /* OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE course_files CONFIGURE_DEPENDS ${patterns})
file(CONFIGURE OUTPUT course-files.txt CONTENT "${course_files}") # changes when a file is removed

set(course_copy ${PROJECT_BINARY_DIR}/share/cudalab)
add_custom_command(OUTPUT ${course_copy}/lessons/course.yaml
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${course_copy}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${course_copy}
  COMMAND cp -R ${course_folders} ${course_copy}
  DEPENDS ${course_files} ${CMAKE_CURRENT_BINARY_DIR}/course-files.txt
  COMMENT "Copying the course"
  VERBATIM)
add_custom_target(course-copy DEPENDS ${course_copy}/lessons/course.yaml)
add_dependencies(cudalab course-copy)

configure_file(cudalab.1.in ${PROJECT_BINARY_DIR}/share/man/man1/cudalab.1 @ONLY)

# The executable finds the course at ../share/cudalab, so these folders are not configurable.
install(TARGETS cudalab RUNTIME DESTINATION bin)
install(DIRECTORY ${course_folders} DESTINATION share/cudalab)
install(FILES ${PROJECT_BINARY_DIR}/share/man/man1/cudalab.1 DESTINATION share/man/man1)
install(FILES cudalab.bash DESTINATION share/bash-completion/completions RENAME cudalab)
