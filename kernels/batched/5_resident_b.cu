// Rung 5: B stays, and A streams past it.
//
// With a large B the sums take as long as memory does, and rung 4 does one
// after the other. Here a block fetches B once, and stays to the end. Each warp
// works through tiles of C by itself, and while it multiplies one slice of A
// the next is on its way (see slices.cuh). For a small B this rung is rung 4.
#include "slices.cuh"

namespace cudalab::batched::resident_b {

constexpr int WARPS = 4, THREADS = WARPS * WARP;
constexpr int MAX_K = 128, NARROW = 32, WIDE = 64; // of B

__host__ __device__ constexpr int whole_slices(int k) {
  return divide_up(k, DEPTH) * DEPTH;
}

template <class Slice>
struct Patch {
  using T = typename Slice::T;
  using RowOfB = float4[T::COLS / 4];
  float4 sums[PATCH_ROWS][PATCH_QUADS] = {};

  __device__ void add(const Slice &slice, const RowOfB *b) {
#pragma unroll
    for (int term = 0; term < DEPTH; term += 4) {
      Factors a = slice.read(term);
#pragma unroll
      for (int t = 0; t < 4; t++)
#pragma unroll
        for (int r = 0; r < PATCH_ROWS; r++)
          for (int q = 0; q < PATCH_QUADS; q++)
            add_scaled(sums[r][q], a.of[r][t], b[term + t][T::quad(q)]);
    }
  }

  __device__ void store(const Problem &p, int64_t top) const {
    float *tile = &p.c[top * p.ldc];
#pragma unroll
    for (int r = 0; r < PATCH_ROWS; r++)
#pragma unroll
      for (int q = 0; q < PATCH_QUADS; q++) {
        int row = Slice::row(r), col = 4 * T::quad(q);
        if (row < T::rows_from(p, top) && col < (int)p.n)
          store_quad(p, sums[r][q], &tile[row * p.ldc + col]);
      }
  }
};

// threadIdx.x is the lane, and threadIdx.y the warp. Shared memory holds two
// slices for each warp, and then B.
template <class Slice>
__global__ void __launch_bounds__(THREADS, 3) multiply(Problem p) {
  using T = typename Slice::T;
  extern __shared__ float4 staged[];
  Slice *slices = (Slice *)staged + 2 * threadIdx.y;
  auto *b = (typename Patch<Slice>::RowOfB *)((Slice *)staged + 2 * WARPS);

  int k = p.k, turn = 0;
  int64_t top = ((int64_t)threadIdx.y * gridDim.x + blockIdx.x) * T::ROWS;
  int64_t step = (int64_t)WARPS * gridDim.x * T::ROWS;
  for (int i = threadIdx.y; i < whole_slices(k); i += WARPS)
    for (int col = threadIdx.x; col < T::COLS; col += WARP)
      stage(((float *)b[i])[col], p.b_at(i, col), i < k && col < p.n);
  Source source = Slice::source(p, top);
  slices[turn].fetch(p, source, 0);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();

  for (; top < p.rows(); top += step) {
    Patch<Slice> patch;
    for (int first = 0; first < k; first += DEPTH, turn ^= 1) {
      int next = first + DEPTH;
      if (next >= k) // after a tile's last slice comes the next tile's first
        next = 0, source = Slice::source(p, top + step);
      slices[turn ^ 1].fetch(p, source, next);
      __pipeline_commit();
      patch.add(slices[turn], &b[first]);
      __pipeline_wait_prior(0);
      __syncwarp();
    }
    patch.store(p, top);
  }
}

// Launches as many blocks as the GPU holds at once.
template <class Slice>
Status start(Context &context, const Problem &p) {
  using T = typename Slice::T;
  auto shared_size = [](int k) {
    return 2 * WARPS * sizeof(Slice) +
           whole_slices(k) * T::COLS * sizeof(float);
  };
  int resident = 0;
  cudaFuncSetAttribute(multiply<Slice>,
                       cudaFuncAttributeMaxDynamicSharedMemorySize,
                       shared_size(MAX_K));
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, multiply<Slice>,
                                                THREADS, shared_size(p.k));
  int64_t blocks = std::min<int64_t>(divide_up(p.rows(), T::ROWS),
                                     resident * context.multiprocessors);
  return launch(context, multiply<Slice>,
                {blocks, dim3(WARP, WARPS), shared_size(p.k)}, p);
}

// Whether A and C come in aligned quads, and their rows where we look for them.
static bool has_quads(const Problem &p) {
  int64_t stored_row = p.transpose_a ? p.m : p.k;
  return is_aligned(p.a, sizeof(float4)) && is_aligned(p.c, sizeof(float4)) &&
         (stored_row | p.lda | p.stride_a | p.n | p.ldc) % 4 == 0 &&
         (p.transpose_a ? p.stride_c == p.m * p.ldc : p.stacks());
}

// As measured on an H100. This rung takes longer to get going than rung 4, and
// wastes the work that it does on padding.
static bool is_quicker(const Context &context, const Problem &p) {
  if (p.k > 112) // rung 4 then has shared memory for very few threads
    return true;
  if (p.rows() < context.multiprocessors * THREADS)
    return false;
  int area = p.k * p.n;
  int padded = whole_slices(p.k) * (p.n <= NARROW ? NARROW : WIDE);
  if (p.transpose_a) // which rung 4 copies a float at a time
    return area >= 512 && (padded <= 1.8 * area || p.k >= 64);
  return area >= 1536 && padded <= 1.5 * area;
}

Status run(Context &context, const Problem &p) {
  if (p.k > MAX_K || p.n > WIDE || !has_quads(p) || !is_quicker(context, p))
    return staged_rows::run(context, p);
  if (p.n <= NARROW)
    return p.transpose_a ? start<SliceByTerms<NARROW>>(context, p)
                         : start<SliceByRows<NARROW>>(context, p);
  return p.transpose_a ? start<SliceByTerms<WIDE>>(context, p)
                       : start<SliceByRows<WIDE>>(context, p);
}

} // namespace cudalab::batched::resident_b
