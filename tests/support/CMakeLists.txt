add_library(support STATIC check.c program.c scratch.c screen.c)
target_link_libraries(support PUBLIC PkgConfig::CMOCKA PkgConfig::GIO PkgConfig::JANSSON)
target_compile_definitions(support PRIVATE
  CUDALAB_PATH="${PROJECT_BINARY_DIR}/cudalab" SAMPLE_COURSE="${CMAKE_CURRENT_SOURCE_DIR}/course")

# For the tests that run programs through src/run/, and not through the executable.
add_library(running STATIC record.c running.c)
target_link_libraries(running PUBLIC run support)
target_compile_definitions(running PRIVATE PROGRAMS="${PROJECT_SOURCE_DIR}/tests/run/programs")
