// The top rung is not the best for every product: large tiles leave most of the
// GPU idle on a small one, and are mostly padding on a thin one.
#include "ladder.cuh"

namespace cudalab::igemm {

// A graph must not hold on to the scratch memory, which a later call may move.
static bool may_use_scratch(const Context &context) {
  cudaStreamCaptureStatus capture;
  return cudaStreamIsCapturing(context.stream, &capture) == cudaSuccess &&
         capture == cudaStreamCaptureStatusNone;
}

Status run_best(Context &context, const Problem &p) {
  bool repays_splitting =
      std::min({p.m, p.n, p.k}) >= 128 && (double)p.m * p.n * p.k >= 1 << 26;
  if (repays_splitting && may_use_scratch(context)) {
    Status status = tensor_cores::run(context, p);
    if (status != CUBLAS_STATUS_ARCH_MISMATCH &&
        status != CUBLAS_STATUS_ALLOC_FAILED)
      return status;
  }
  bool fills_large_tiles =
      std::min(p.m, p.n) > 32 && 3 * p.tiles(128) >= context.multiprocessors;
  return fills_large_tiles ? prefetch::run(context, p)
                           : lesson::run(context, p);
}

} // namespace cudalab::igemm
