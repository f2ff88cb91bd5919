// Rung 4: one launch, with nothing to clear first.
//
// Clearing the result is a second trip through the stream, which a short
// product feels. Here each block posts its sum in the handle, and one block
// collects them. It adds in a fixed order, so unlike the atomics' result this
// one is the same on every run.
#include "sums.cuh"

namespace cudalab::dot::one_launch {

// The last block collects. It alone waits, and any GPU has room for another
// beside it, so it cannot wait for ever.
template <Loads LOADS>
__global__ void __launch_bounds__(THREADS)
    reduce(Problem p, volatile uint64_t *slots) {
  __shared__ WarpSums own, all;
  float sum = block_sum(thread_sum<LOADS>(p), own);
  if (threadIdx.x == 0)
    slots[blockIdx.x] = POSTED | __float_as_uint(sum);
  if (blockIdx.x != gridDim.x - 1)
    return;

  float total = 0;
#pragma unroll 1
  for (unsigned block = threadIdx.x; block < gridDim.x; block += THREADS)
    total += collect(slots[block]);
  total = block_sum(total, all);
  if (threadIdx.x == 0)
    *p.result = total;
}

Status run(Context &context, const Problem &p) {
  auto kernel = kernel_for(p, reduce<Loads::SINGLE>, reduce<Loads::WIDE>,
                           reduce<Loads::STREAMING>, reduce<Loads::ONE_TRIP>);
  return launch(context, kernel, grid_for(p), p, context.slots);
}

} // namespace cudalab::dot::one_launch
