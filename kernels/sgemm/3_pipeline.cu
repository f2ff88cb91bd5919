// Rung 3: ask for everything one step before it is needed.
//
// Patches take so many registers that few warps fit, too few to cover each
// other's waits. So each covers its own: the next slice is on its way from
// global memory, and the next factors from shared memory, while it multiplies.
// Even the barrier comes a term early, with multiply-adds in hand for after it.
#include "patch.cuh"

namespace cudalab::sgemm::pipeline {

template <bool TRANSPOSE_A, bool TRANSPOSE_B>
__global__ void __launch_bounds__(THREADS, 1) multiply(Problem p) {
  __shared__ Slices slices[2];
  Tile<TRANSPOSE_A, TRANSPOSE_B> tile(p);
  Patch patch;

  int terms = terms_of(p), turn = 0;
  tile.fetch(terms);
  tile.deliver(slices[turn]);
  __syncthreads();
  Factors next = patch.read(slices[turn], 0);

  for (; terms > 0; terms -= DEPTH) {
    tile.fetch(terms - DEPTH);
#pragma unroll
    for (int term = 1; term <= DEPTH; term++) {
      if (term == DEPTH) {
        turn ^= 1;
        tile.deliver(slices[turn]);
        __syncthreads();
      }
      Factors now = next;
      next = patch.read(slices[turn], term % DEPTH);
      patch.add(now);
    }
  }
  patch.store(p, tile.top, tile.left);
}

__device__ Status start(cudaStream_t stream, const Problem &p) {
  return start_tiles(stream, p, multiply<false, false>, multiply<false, true>,
                     multiply<true, false>, multiply<true, true>);
}

Status run(Context &context, const Problem &p) {
  return launch(context, parent<start>, {1, 1}, p);
}

} // namespace cudalab::sgemm::pipeline
