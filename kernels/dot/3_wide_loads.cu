// Rung 3: keep more bytes on their way.
//
// A thread asks for 16 bytes at a time, and for several such pieces before it
// uses the first (thread_sum, in sums.cuh). A short product then takes one trip
// to memory, and warps fold its sums by shuffles, with one barrier for nine.
#include "sums.cuh"

namespace cudalab::dot::wide_loads {

template <Loads LOADS>
__global__ void __launch_bounds__(THREADS) reduce(Problem p) {
  __shared__ WarpSums warps;
  float sum = block_sum(thread_sum<LOADS>(p), warps);
  if (threadIdx.x == 0)
    atomicAdd(p.result, sum);
}

Status run(Context &context, const Problem &p) {
  auto kernel = kernel_for(p, reduce<Loads::SINGLE>, reduce<Loads::WIDE>,
                           reduce<Loads::STREAMING>, reduce<Loads::ONE_TRIP>);
  Status status = clear(context, p.result);
  return status ? status : launch(context, kernel, grid_for(p), p);
}

} // namespace cudalab::dot::wide_loads
