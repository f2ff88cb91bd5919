// Rung 2: an 8 x 8 patch of C for each thread (see patch.cuh).
//
// Eight values of A and eight of B now feed 64 multiply-adds, where rung 1 read
// 128. Shared memory stops being the limit, and the integer units become it.
#include "patch.cuh"

namespace cudalab::igemm::patches {

__global__ void __launch_bounds__(THREADS, 2) multiply(Problem p) {
  __shared__ Slice slice;
  Carrier carrier(p);
  Patch patch;
  for (int64_t remaining = p.k; remaining > 0; remaining -= DEPTH) {
    carrier.fetch(p, remaining);
    carrier.deliver(slice);
    __syncthreads();
    patch.add(slice);
    __syncthreads();
  }
  patch.store(p);
}

Status run(Context &context, const Problem &p) {
  return launch(context, multiply, {p.tiles(TILE), THREADS}, p);
}

} // namespace cudalab::igemm::patches
