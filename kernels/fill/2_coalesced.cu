// Rung 2: let threadIdx.x run along a row.
//
// A warp's 32 stores are then 128 bytes in a line, and travel as four full
// sectors. The row's address is a multiplication, so the table goes too.
#include "ladder.cuh"

namespace cudalab::fill::coalesced {

constexpr int THREADS = 256;

__global__ void set(Problem p) {
  int64_t j = grid_thread();
  if (j < p.n)
    for (int64_t i = blockIdx.y; i < p.m; i += gridDim.y)
      p.a[i * p.lda + j] = p.value;
}

Status run(Context &context, const Problem &p) {
  return launch(context, set,
                {divide_up(p.n, THREADS), THREADS, 0, layers_for(p.m, 1)}, p);
}

} // namespace cudalab::fill::coalesced
