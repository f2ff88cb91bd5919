cmake_minimum_required(VERSION 3.22)
project(cudalab VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "A terminal lab that teaches CUDA through its failures")

include(cmake/Compiler.cmake)
include(cmake/Libraries.cmake)
include(cmake/Modules.cmake)
enable_testing()

# What a user needs, without the tests: the executable and the libraries that programs load.
add_custom_target(product)

foreach(folder src/wire src/lab src/grade src/text tui src/cli
               src/runtime/trace src/runtime/ptx src/runtime/sim src/runtime/checks
               src/runtime/debug src/runtime/shim tests)
  add_subdirectory(${folder})
endforeach()

add_dependencies(product cudalab)
include(cmake/Packaging.cmake)
