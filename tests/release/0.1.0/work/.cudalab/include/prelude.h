// For clangd only: what nvcc declares before every program.
#include <__clang_cuda_runtime_wrapper.h>
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
