cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX CUDA)

find_package(cudalab_kernels 0.1 REQUIRED)
add_executable(example example.cu)
target_link_libraries(example PRIVATE cudalab::device_kernels)

# Device code links only with device code for the same architectures.
set_target_properties(example PROPERTIES
  CUDA_ARCHITECTURES "${cudalab_kernels_CUDA_ARCHITECTURES}"
  CUDA_SEPARABLE_COMPILATION ON CUDA_RUNTIME_LIBRARY Shared
  BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
