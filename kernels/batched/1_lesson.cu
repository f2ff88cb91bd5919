// Rung 1: the call that fixed/batched-sgemm.cu makes.
//
// cuBLAS is column-major, so it is asked for the transpose of C, with the
// operands swapped. It gives each small product a tile meant for a larger one,
// and most of that tile's threads have nothing to do.
#include "../trials/cublas.cuh"
#include "ladder.cuh"

namespace cudalab::batched::lesson {

Status run(Context &context, const Problem &p) {
  return cublasSgemmStridedBatched(
      cublas_on(context.stream), p.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N,
      p.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N, p.n, p.m, p.k, &p.alpha, p.b,
      p.ldb, 0, p.a, p.lda, p.stride_a, &p.beta, p.c, p.ldc, p.stride_c,
      p.batch_count);
}

} // namespace cudalab::batched::lesson
