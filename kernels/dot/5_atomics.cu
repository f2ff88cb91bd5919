// Rung 5: nothing to wait for at the end.
//
// In rung 4 the sums travel to the cache and back before the result can leave,
// which is a tenth of a short product's time. An atomic travels one way. The
// result must be cleared first, so a spare warp sees to that while the others
// wait for their loads. The price is that the order of the sum varies again.
#include "sums.cuh"

namespace cudalab::dot::atomics {

// Block 0 clears the result, and then tells every block so through its slot.
__device__ void see_result_cleared(float *result, volatile uint64_t *slots) {
  int lane = threadIdx.x % WARP;
  if (blockIdx.x == 0) {
    if (lane == 0)
      *result = 0;
    __syncwarp();
    __threadfence();
    for (unsigned block = lane; block < gridDim.x; block += WARP)
      slots[block] = POSTED;
  }
  if (lane == 0) {
    collect(slots[blockIdx.x]);
    __threadfence();
  }
}

template <Loads LOADS>
__global__ void __launch_bounds__(THREADS + WARP)
    reduce(Problem p, volatile uint64_t *slots) {
  __shared__ WarpSums warps;
  float sum = 0;
  if (threadIdx.x < THREADS)
    sum = thread_sum<LOADS>(p);
  else
    see_result_cleared(p.result, slots);
  sum = block_sum(sum, warps);
  if (threadIdx.x == 0)
    atomicAdd(p.result, sum);
}

// All the blocks wait for one, so all must fit on the GPU at once. A product
// too long for that would gain nothing anyway.
Status run(Context &context, const Problem &p) {
  auto kernel = kernel_for(p, reduce<Loads::SINGLE>, reduce<Loads::WIDE>,
                           reduce<Loads::STREAMING>, reduce<Loads::ONE_TRIP>);
  Grid grid = {grid_for(p).blocks, THREADS + WARP};
  int resident = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel,
                                                grid.threads.x, 0);
  if (grid.blocks > resident * context.multiprocessors)
    return one_launch::run(context, p);
  return launch(context, kernel, grid, p, context.slots);
}

} // namespace cudalab::dot::atomics
