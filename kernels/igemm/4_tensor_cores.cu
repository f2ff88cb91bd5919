// Rung 4: multiply bytes, on the tensor cores.
//
// They take no 32-bit integers, but start far more 8-bit products than the
// integer units do of any. Byte i of a times byte j of b counts 2^(8 (i + j)),
// so modulo 2^32 only the ten pairs with i + j < 4 matter. Pairs with the same
// shift share a sum, and the four sums are shifted and added at the end.
#include "fragments.cuh"

#include <cuda_pipeline_primitives.h>

namespace cudalab::igemm::tensor_cores {

// A warp computes 2 x 2 squares, whose sums take half of its registers. Blocks
// are small enough for two to share a multiprocessor, so that one multiplies
// while the other is at its barrier.
constexpr int SQUARES = 2;
constexpr int WARPS_DOWN = 2, WARPS_ACROSS = 2;
constexpr int THREADS = WARPS_DOWN * WARPS_ACROSS * WARP;
constexpr int DOWN = WARPS_DOWN * SQUARES, ACROSS = WARPS_ACROSS * SQUARES;
constexpr int STAGES = 4; // one is multiplied while the others arrive
constexpr int BAND = 8;   // rows of tiles that run together, to share the cache

struct Stage {
  Fragment a[DOWN], b[ACROSS];
};

struct Operands {
  int64_t tiles_down, tiles_across, steps;
  Fragment *a, *b;
};

template <class T>
__device__ void start_copy(T &to, const Fragment *from) {
#pragma unroll
  for (int i = 0; i < sizeof(T) / sizeof(uint4); i += THREADS)
    __pipeline_memcpy_async((uint4 *)&to + i + threadIdx.x,
                            (const uint4 *)from + i + threadIdx.x,
                            sizeof(uint4));
}

// A warp's part of the tile.
class Patch {
  const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  const int y = warp / WARPS_ACROSS * SQUARES,
            x = warp % WARPS_ACROSS * SQUARES;
  Square sums[SQUARES][SQUARES][BYTES] = {}; // the last index is the shift

public:
  __device__ void add(const Fragment *a, const Fragment *b) {
#pragma unroll
    for (int i = 0; i < BYTES; i++)
#pragma unroll
      for (int j = 0; i + j < BYTES; j++)
#pragma unroll
        for (int s = 0; s < SQUARES * SQUARES; s++) {
          int r = s / SQUARES, c = s % SQUARES;
          sums[r][c][i + j].add(a[y + r].bytes[i][lane],
                                b[x + c].bytes[j][lane]);
        }
  }

  __device__ void store(const Problem &p, int64_t top, int64_t left) const {
#pragma unroll
    for (int s = 0; s < SQUARES * SQUARES; s++)
#pragma unroll
      for (int e = 0; e < 8; e++) {
        int r = s / SQUARES, c = s % SQUARES, half = e / 4, i = e % 4;
        uint32_t total = 0;
        for (int shift = 0; shift < BYTES; shift++)
          total += sums[r][c][shift].halves[half][i] << 8 * shift;
        p.set_c(top + (y + r) * LINES + Square::row(lane, i),
                left + (x + c) * LINES + Square::col(lane, half, i), total);
      }
  }
};

__global__ void __launch_bounds__(THREADS) multiply(Problem p, Operands o) {
  extern __shared__ Stage stages[];
  int64_t band = blockIdx.x / (BAND * o.tiles_across) * BAND;
  int64_t within = blockIdx.x % (BAND * o.tiles_across);
  int64_t height = min((int64_t)BAND, o.tiles_down - band);
  int64_t down = band + within % height, across = within / height;

  const Fragment *a = &o.a[down * o.steps * DOWN];
  const Fragment *b = &o.b[across * o.steps * ACROSS];
  unsigned steps = o.steps;
  auto request = [&](unsigned step) {
    if (step < steps) {
      start_copy(stages[step % STAGES].a, &a[(int64_t)step * DOWN]);
      start_copy(stages[step % STAGES].b, &b[(int64_t)step * ACROSS]);
    }
    __pipeline_commit(); // even if empty, so that the wait below counts right
  };

  Patch patch;
  for (int step = 0; step < STAGES - 1; step++)
    request(step);
  for (unsigned step = 0; step < steps; step++) {
    __pipeline_wait_prior(STAGES - 2);
    __syncthreads(); // this stage is here, and all are done with the last
    patch.add(stages[step % STAGES].a, stages[step % STAGES].b);
    request(step + STAGES - 1);
  }
  patch.store(p, down * DOWN * LINES, across * ACROSS * LINES);
}

// Returns ARCH_MISMATCH on a GPU, or from a build, older than sm_80.
Status run(Context &context, const Problem &p) {
  constexpr size_t shared_size = STAGES * sizeof(Stage);
  cudaFuncAttributes built;
  if (cudaFuncGetAttributes(&built, multiply) != cudaSuccess ||
      built.ptxVersion < 80 ||
      cudaFuncSetAttribute(multiply,
                           cudaFuncAttributeMaxDynamicSharedMemorySize,
                           shared_size) != cudaSuccess)
    return CUBLAS_STATUS_ARCH_MISMATCH;

  Operands o = {divide_up(p.m, DOWN * LINES), divide_up(p.n, ACROSS * LINES),
                divide_up(p.k, STEP)};
  int64_t a_blocks = o.tiles_down * o.steps,
          b_blocks = o.tiles_across * o.steps;
  if (!context.reserve((a_blocks * DOWN + b_blocks * ACROSS) *
                       sizeof(Fragment)))
    return CUBLAS_STATUS_ALLOC_FAILED;
  o.a = (Fragment *)context.scratch;
  o.b = o.a + a_blocks * DOWN;

  if (Status status = launch(context, split<true>, {a_blocks, dim3(WARP, DOWN)},
                             p, o.steps, o.a))
    return status;
  if (Status status = launch(context, split<false>,
                             {b_blocks, dim3(WARP, ACROSS)}, p, o.steps, o.b))
    return status;
  return launch(context, multiply,
                {o.tiles_down * o.tiles_across, THREADS, shared_size}, p, o);
}

} // namespace cudalab::igemm::tensor_cores
