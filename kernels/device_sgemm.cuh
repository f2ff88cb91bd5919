// An SGEMM that a kernel can call, in place of the device-side cuBLAS that
// CUDA 10 removed. It is written to be read, not to be fast: one thread
// computes one element of C. Build with -rdc=true -lcudadevrt.
#pragma once

#include <cublas_v2.h>

// A column-major matrix, read as it is or as its transpose.
struct SgemmOperand {
  const float *values;
  size_t leading; // the distance from one stored column to the next
  bool transposed;

  __device__ float at(size_t row, size_t col) const {
    return transposed ? values[row * leading + col]
                      : values[col * leading + row];
  }
};

// The child grid. Its x runs down a column, so that a warp writes neighbours.
static __global__ void sgemm_grid(int m, int n, int k, const float *alpha,
                                  SgemmOperand a, SgemmOperand b,
                                  const float *beta, float *c, size_t ldc) {
  size_t row = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= m)
    return;

  // A grid is at most 65535 blocks high, so a thread may take several columns.
  size_t first = blockIdx.y * blockDim.y + threadIdx.y;
  for (size_t col = first; col < n; col += gridDim.y * blockDim.y) {
    // BLAS promises not to read what a zero multiplies: it may hold NaNs.
    float sum = 0;
    if (*alpha != 0)
      for (int i = 0; i < k; i++)
        sum += a.at(row, i) * b.at(i, col);
    float *out = &c[col * ldc + row];
    *out = *alpha * sum + (*beta != 0 ? *beta * *out : 0);
  }
}

__device__ inline bool sgemm_knows(cublasOperation_t op) {
  return op == CUBLAS_OP_N || op == CUBLAS_OP_T || op == CUBLAS_OP_C;
}

// Starts C = alpha op(A) op(B) + beta C, where op(A) is m x k and op(B) is
// k x n. The arguments and statuses are cublasSgemm's, less the handle. Every
// pointer, alpha and beta too, is to global memory: a child grid cannot see its
// parent's local or shared memory.
//
// This returns once the work is queued. Calls from one block run in order, but
// the caller cannot wait for C: read it in a kernel launched into
// cudaStreamTailLaunch, or on the host once the caller has finished.
__device__ inline cublasStatus_t
device_sgemm(cublasOperation_t transa, cublasOperation_t transb, int m, int n,
             int k, const float *alpha, const float *a, int lda, const float *b,
             int ldb, const float *beta, float *c, int ldc) {
  if (!sgemm_knows(transa) || !sgemm_knows(transb) || m < 0 || n < 0 || k < 0)
    return CUBLAS_STATUS_INVALID_VALUE;

  SgemmOperand op_a = {a, (size_t)lda, transa != CUBLAS_OP_N};
  SgemmOperand op_b = {b, (size_t)ldb, transb != CUBLAS_OP_N};
  if (lda < max(1, op_a.transposed ? k : m) ||
      ldb < max(1, op_b.transposed ? n : k) || ldc < max(1, m))
    return CUBLAS_STATUS_INVALID_VALUE;
  if (m == 0 || n == 0)
    return CUBLAS_STATUS_SUCCESS;
  if (alpha == NULL || beta == NULL)
    return CUBLAS_STATUS_INVALID_VALUE;

  const int side = 16;
  dim3 block(side, side);
  dim3 grid((m - 1) / side + 1, min((n - 1) / side + 1, 65535));
  sgemm_grid<<<grid, block>>>(m, n, k, alpha, op_a, op_b, beta, c, ldc);
  return cudaGetLastError() == cudaSuccess ? CUBLAS_STATUS_SUCCESS
                                           : CUBLAS_STATUS_EXECUTION_FAILED;
}
