// The checks that the public functions share.
#pragma once

#include "context.cuh"

namespace cudalab {

__host__ __device__ inline bool is_operation(cublasOperation_t op) {
  return op == CUBLAS_OP_N || op == CUBLAS_OP_T || op == CUBLAS_OP_C;
}

// Whether a matrix that is rows x cols, after any transposition, can be stored
// with this leading dimension.
__host__ __device__ inline bool is_matrix(int64_t rows, int64_t cols,
                                          int64_t leading,
                                          bool transposed = false) {
  return rows >= 0 && cols >= 0 && leading >= 1 &&
         leading >= (transposed ? rows : cols);
}

} // namespace cudalab
