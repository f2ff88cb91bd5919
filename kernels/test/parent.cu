// A kernel that calls cudalab_device_sgemm as a user's would.
#include "suite.cuh"

namespace cudalab::sgemm {

__global__ void call(Problem p, int *status) {
  *status = cudalab_device_sgemm(
      cudaStreamFireAndForget, p.transpose_a ? CUBLAS_OP_C : CUBLAS_OP_N,
      p.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N, p.m, p.n, p.k, p.alpha, p.a,
      p.lda, p.b, p.ldb, p.beta, p.c, p.ldc);
}

Status call_library(Context &context, const Problem &p) {
  Buffer<int> status(1, 0, {});
  Status launched = launch(context, call, {1, 1}, p, status.data);
  return launched ? launched : (Status)read_back(status.data);
}

} // namespace cudalab::sgemm
