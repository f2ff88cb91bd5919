// Rung 1: device_sgemm.cuh, which fixed/dynamic-cublas.cu calls.
//
// A thread computes one element of C, and loads two values from global memory
// for every multiply-add.
#include "../device_sgemm.cuh"
#include "ladder.cuh"

namespace cudalab::sgemm::lesson {

__device__ Status start(cudaStream_t, const Problem &p) {
  return device_sgemm(p.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N,
                      p.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N, p.m, p.n, p.k,
                      p.alpha, p.a, p.lda, p.b, p.ldb, p.beta, p.c, p.ldc);
}

Status run(Context &context, const Problem &p) {
  return launch(context, parent<start>, {1, 1}, p);
}

} // namespace cudalab::sgemm::lesson
