cudalab_module(support STATIC
  SOURCES check.c program.c scratch.c
  USES PkgConfig::CMOCKA PkgConfig::GIO PkgConfig::JANSSON)
target_compile_definitions(support PRIVATE
  CUDALAB_PATH="${PROJECT_BINARY_DIR}/cudalab" SAMPLE_COURSE="${CMAKE_CURRENT_SOURCE_DIR}/course")
