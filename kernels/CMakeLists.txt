# A project of its own, as cudalab must build without a CUDA toolkit. See docs/kernels.md.
cmake_minimum_required(VERSION 3.22)

# Machine code for Turing to Hopper, and PTX for whatever comes after.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
endif()
project(cudalab_kernels VERSION 0.1.0 LANGUAGES CXX CUDA)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
option(CUDALAB_KERNELS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
find_package(CUDAToolkit 12.0 REQUIRED)
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The public functions, and the rungs that they use.
add_library(cudalab_kernels STATIC
  library/context.cu library/functions.cu
  batched/3_patches.cu batched/4_staged_rows.cu batched/5_resident_b.cu
  dot/4_one_launch.cu dot/5_atomics.cu
  fill/3_wide_stores.cu
  igemm/1_lesson.cu igemm/3_prefetch.cu igemm/4_tensor_cores.cu igemm/choice.cu)

# What kernels call. It is apart so that only its users need relocatable device code.
add_library(cudalab_device_kernels STATIC
  library/device_functions.cu sgemm/3_pipeline.cu sgemm/4_fitted_tiles.cu)
set_target_properties(cudalab_device_kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

foreach(name kernels device_kernels)
  add_library(cudalab::${name} ALIAS cudalab_${name})
  set_target_properties(cudalab_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_include_directories(cudalab_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  # The C++ runtime is named so that a project in plain C links.
  target_link_libraries(cudalab_${name} PUBLIC CUDA::cudart PRIVATE stdc++)
  install(TARGETS cudalab_${name} EXPORT targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endforeach()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/cudalab_kernels)
write_basic_package_version_file(cudalab_kernels-config-version.cmake
  COMPATIBILITY SameMajorVersion)
configure_file(library/config.cmake.in cudalab_kernels-config.cmake @ONLY)
install(EXPORT targets NAMESPACE cudalab:: DESTINATION ${package})
install(FILES include/cudalab_kernels.h TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/cudalab_kernels-config.cmake
              ${PROJECT_BINARY_DIR}/cudalab_kernels-config-version.cmake DESTINATION ${package})

if(CUDALAB_KERNELS_TESTS)
  add_library(lower-rungs OBJECT
    batched/1_lesson.cu batched/2_tall_matrix.cu
    dot/1_lesson.cu dot/2_full_grid.cu dot/3_wide_loads.cu
    fill/1_lesson.cu fill/2_coalesced.cu
    igemm/2_patches.cu
    sgemm/1_lesson.cu sgemm/2_patches.cu)
  target_link_libraries(lower-rungs PUBLIC cudalab_device_kernels cudalab_kernels CUDA::cublas)

  add_executable(kernels-test test/main.cu test/contract.cu test/ladders.cu test/parent.cu)
  set_target_properties(lower-rungs kernels-test
    PROPERTIES CUDA_SEPARABLE_COMPILATION ON BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
  target_link_libraries(kernels-test PRIVATE lower-rungs)

  enable_testing()
  add_test(NAME kernels COMMAND kernels-test)

  # Installs the library, then builds and runs the examples, which find it there.
  set(prefix ${PROJECT_BINARY_DIR}/installed)
  add_test(NAME install COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
  set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)
  foreach(example from_c from_a_kernel)
    add_test(NAME ${example} COMMAND ${CMAKE_CTEST_COMMAND}
      --build-and-test ${PROJECT_SOURCE_DIR}/examples/${example} ${PROJECT_BINARY_DIR}/${example}
      --build-generator ${CMAKE_GENERATOR}
      --build-options -DCMAKE_PREFIX_PATH=${prefix} -DCUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..
                      -DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER}
      --test-command example)
    set_tests_properties(${example} PROPERTIES FIXTURES_REQUIRED installed)
  endforeach()
endif()
