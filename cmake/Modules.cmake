# Each source folder is one target. Code writes #include "sim/memory.h", and that resolves only in
# a target that links `sim`, so the build itself enforces the direction of dependencies.

include(${CMAKE_CURRENT_LIST_DIR}/QuickBuild.cmake)

# Where the libraries that are loaded into a student's program go, in the build tree and once
# installed. The stand-ins have a folder of their own, which only the `sim` backend searches.
set(CUDALAB_RUNTIME_DIR lib/cudalab)
set(CUDALAB_STAND_IN_DIR ${CUDALAB_RUNTIME_DIR}/sim)

# cudalab_module(NAME STATIC|OBJECT|SHARED SOURCES file... USES target...)
function(cudalab_module name type)
  cmake_parse_arguments(PARSE_ARGV 2 module "" "" "SOURCES;USES")
  set(view ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${view}/${name} SYMBOLIC)

  add_library(${name} ${type} ${module_SOURCES})
  target_include_directories(${name} PUBLIC ${view})
  target_link_libraries(${name} PUBLIC ${module_USES})
  cudalab_precompile(${name})
endfunction()

# cudalab_runtime_library(TARGET FOLDER): places a shared library that students' programs load.
function(cudalab_runtime_library target folder)
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    INSTALL_RPATH "$ORIGIN;$ORIGIN/..")
  install(TARGETS ${target} LIBRARY DESTINATION ${folder})
  add_dependencies(product ${target})
endfunction()

set(CUDALAB_TEST_CACHE ${PROJECT_BINARY_DIR}/test-cache CACHE PATH
    "Where the tests keep nvcc's builds; two build trees may share one")

# cudalab_test_cache(TEST): keeps a test's builds out of the user's own cache, and shortens them.
# Through <cmath>, nvcc parses C++17's Bessel functions and their like three times for any program,
# which is a third of a small build. Their include guard leaves them out, so a program that uses
# std::min or std::numeric_limits must include its header itself.
function(cudalab_test_cache test)
  set(environment XDG_CACHE_HOME=${CUDALAB_TEST_CACHE} CUDALAB_CACHE_MB=1024
                  NVCC_APPEND_FLAGS=-D_GLIBCXX_BITS_SPECFUN_H)
  set_tests_properties(${test} PROPERTIES
    ENVIRONMENT "${environment}"
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

# cudalab_test(NAME SOURCES file... USES target...): a cmocka program, run by CTest. It finds the
# checkout and the build tree through SOURCE_DIR and BUILD_DIR.
function(cudalab_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;USES")
  add_executable(test-${name} ${test_SOURCES})
  target_link_libraries(test-${name} PRIVATE PkgConfig::CMOCKA ${test_USES})
  target_compile_definitions(test-${name} PRIVATE
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
  cudalab_precompile_test(test-${name})
  add_test(NAME ${name} COMMAND test-${name})
  cudalab_test_cache(${name})
endfunction()
