// Rung 1: the kernel of fixed/kernel-arguments.cu, on its 16 blocks.
//
// Each thread sums its share, each block folds those sums in shared memory, and
// an atomic adds the block's to a result that was cleared first.
#include "ladder.cuh"

namespace cudalab::dot::lesson {

__global__ void reduce(Problem p) {
  __shared__ float partial[THREADS];
  float sum = 0;
  for (int64_t i = grid_thread(); i < p.n; i += grid_threads())
    sum += p.term(i);

  partial[threadIdx.x] = sum;
  __syncthreads();
  for (int half = THREADS / 2; half > 0; half /= 2) {
    if (threadIdx.x < half)
      partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    atomicAdd(p.result, partial[0]);
}

Status run_with(Context &context, const Problem &p, int64_t blocks) {
  Status status = clear(context, p.result);
  return status ? status : launch(context, reduce, {blocks, THREADS}, p);
}

Status run(Context &context, const Problem &p) {
  return run_with(context, p, 16);
}

} // namespace cudalab::dot::lesson
