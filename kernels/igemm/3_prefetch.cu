// Rung 3: fetch the next slice while multiplying this one.
//
// In rung 2 a block stands still while each slice comes from memory. A load
// only stalls the thread that uses its value, so ask early and use it late.
// With two slices in shared memory, to fill and to read, one barrier a step
// will do.
#include "patch.cuh"

namespace cudalab::igemm::prefetch {

__global__ void __launch_bounds__(THREADS, 2) multiply(Problem p) {
  __shared__ Slice slices[2];
  Carrier carrier(p);
  Patch patch;
  carrier.fetch(p, p.k);
  int turn = 0;
  for (int64_t remaining = p.k; remaining > 0; remaining -= DEPTH, turn ^= 1) {
    carrier.deliver(slices[turn]);
    __syncthreads();
    carrier.fetch(p, remaining - DEPTH);
    patch.add(slices[turn]);
  }
  patch.store(p);
}

Status run(Context &context, const Problem &p) {
  return launch(context, multiply, {p.tiles(TILE), THREADS}, p);
}

} // namespace cudalab::igemm::prefetch
