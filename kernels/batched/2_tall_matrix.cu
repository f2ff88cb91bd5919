// Rung 2: see the batch as one tall matrix.
//
// With B shared, the A[i] stacked on each other times B are the C[i] stacked on
// each other. Where one matrix ends no longer matters, so cuBLAS's tiles can be
// filled with the rows of several, and one plain SGEMM does the whole batch.
#include "../trials/cublas.cuh"
#include "ladder.cuh"

namespace cudalab::batched::tall_matrix {

Status run(Context &context, const Problem &p) {
  if (!p.stacks() || p.rows() > INT_MAX)
    return lesson::run(context, p);
  return cublasSgemm(cublas_on(context.stream),
                     p.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N,
                     p.n, p.rows(), p.k, &p.alpha, p.b, p.ldb, p.a, p.lda,
                     &p.beta, p.c, p.ldc);
}

} // namespace cudalab::batched::tall_matrix
