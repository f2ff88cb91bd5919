// Rung 4: one launch, with nothing to clear first.
//
// Clearing the result is a second trip through the stream, which a short
// product feels. Here each block posts its sum in the handle, and one block
// collects them. It adds in a fixed order, so unlike the atomics' result this
// one is the same on every run.
#include "sums.cuh"

namespace cudalab::dot::one_launch {

// A sum and this mark travel in one store, so no fence need order the two.
constexpr uint64_t POSTED = 1ull << 32;

// Waits for a sum, and leaves its slot empty for the next launch.
__device__ float collect(volatile uint64_t &slot) {
  uint64_t post = 0;
  while (!post)
    post = slot;
  slot = 0;
  return __uint_as_float(post);
}

__global__ void __launch_bounds__(THREADS)
    reduce(Problem p, Context::Meeting *meeting) {
  // The block that starts last collects: it waits only for blocks that are
  // running, so it cannot wait for ever. Its ticket wraps the count to 0.
  unsigned ticket = 0;
  if (threadIdx.x == 0)
    ticket = atomicInc(&meeting->started, gridDim.x - 1);

  volatile uint64_t *slots = meeting->slots;
  float sum = block_sum(thread_sum(p));
  if (threadIdx.x == 0)
    slots[blockIdx.x] = POSTED | __float_as_uint(sum);
  if (!__syncthreads_or(ticket == gridDim.x - 1))
    return;

  float total = 0;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += THREADS)
    total += collect(slots[block]);
  total = block_sum(total);
  if (threadIdx.x == 0)
    *p.result = total;
}

Status run(Context &context, const Problem &p) {
  return launch(context, reduce, grid_for(p), p, context.meeting);
}

} // namespace cudalab::dot::one_launch
