// How rungs 2 and 3 divide C: a tile for each block, and a patch of that in
// each thread's registers.
#pragma once

#include "slices.cuh"

namespace cudalab::sgemm {

// Tiles of 256 x 128. A block takes nearly all of a multiprocessor's registers.
constexpr int PATCH_ROWS = 8, PATCH_COLS = 16;
constexpr int LANES_DOWN = 8, LANES_ACROSS = WARP / LANES_DOWN;
constexpr int WARPS_DOWN = 4, WARPS_ACROSS = 2;
constexpr int THREADS = WARPS_DOWN * WARPS_ACROSS * WARP;
constexpr int TILE_ROWS = WARPS_DOWN * LANES_DOWN * PATCH_ROWS;
constexpr int TILE_COLS = WARPS_ACROSS * LANES_ACROSS * PATCH_COLS;

struct Slices {
  Slice<TILE_ROWS> a;
  Slice<TILE_COLS> b;
};

// A block's tile, and the carriers of its operands.
template <bool TRANSPOSE_A, bool TRANSPOSE_B>
struct Tile {
  const int top, left;
  Carrier<TILE_ROWS, THREADS, TRANSPOSE_A> a;
  Carrier<TILE_COLS, THREADS, !TRANSPOSE_B> b;

  __device__ explicit Tile(const Problem &p)
      : top(blockIdx.x % (unsigned)divide_up(p.m, TILE_ROWS) * TILE_ROWS),
        left(blockIdx.x / (unsigned)divide_up(p.m, TILE_ROWS) * TILE_COLS),
        a(p.a, p.lda, top, p.m), b(p.b, p.ldb, left, p.n) {}

  __device__ void fetch(int terms) {
    if (a.is_whole(terms) && b.is_whole(terms)) {
      a.template fetch<true>(terms);
      b.template fetch<true>(terms);
    } else {
      a.template fetch<false>(terms);
      b.template fetch<false>(terms);
    }
  }

  __device__ void deliver(Slices &slices) const {
    a.deliver(slices.a);
    b.deliver(slices.b);
  }
};

// One term of a patch's rows of op(A) and of its columns of op(B).
struct Factors {
  float a[PATCH_ROWS], b[PATCH_COLS];
};

// A patch's rows and columns come in fours, interleaved with those of the other
// lanes, so that a warp reads a slice in unbroken runs.
class Patch {
  const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  const int y =
      warp % WARPS_DOWN * LANES_DOWN * PATCH_ROWS + lane % LANES_DOWN * 4;
  const int x =
      warp / WARPS_DOWN * LANES_ACROSS * PATCH_COLS + lane / LANES_DOWN * 4;
  float sums[PATCH_COLS][PATCH_ROWS];

  __device__ int row(int r) const {
    return y + r / 4 * 4 * LANES_DOWN + r % 4;
  }
  __device__ int col(int c) const {
    return x + c / 4 * 4 * LANES_ACROSS + c % 4;
  }

public:
  // Given `= {}`, nvcc would load these zeros from global memory.
  __device__ Patch() {
    for (auto &column : sums)
      for (float &sum : column)
        sum = 0;
  }

  __device__ Factors read(const Slices &slices, int term) const {
    Factors factors;
#pragma unroll
    for (int r = 0; r < PATCH_ROWS; r++)
      factors.a[r] = slices.a.terms[term][row(r)];
#pragma unroll
    for (int c = 0; c < PATCH_COLS; c++)
      factors.b[c] = slices.b.terms[term][col(c)];
    return factors;
  }

  // Going down one column and up the next, each multiply-add shares a factor
  // with the one before, which then need not be read from its register again.
  __device__ void add(const Factors &factors) {
#pragma unroll
    for (int c = 0; c < PATCH_COLS; c++)
#pragma unroll
      for (int i = 0; i < PATCH_ROWS; i++) {
        int r = c % 2 ? PATCH_ROWS - 1 - i : i;
        sums[c][r] += factors.a[r] * factors.b[c];
      }
  }

  __device__ void store(const Problem &p, int top, int left) const {
    float alpha = p.k ? *p.alpha : 0, beta = *p.beta;
#pragma unroll
    for (int c = 0; c < PATCH_COLS; c++) {
      float *column = p.c + ((int64_t)left + col(c)) * p.ldc + top;
      int rows = col(c) < p.n - left ? p.m - top : 0;
#pragma unroll
      for (int r = 0; r < PATCH_ROWS; r++)
        if (row(r) < rows) // with beta at 0, C is not read: it may hold NaNs
          column[row(r)] =
              alpha * sums[c][r] + (beta != 0 ? beta * column[row(r)] : 0);
    }
  }
};

// With alpha at 0, A and B are not read either.
__device__ inline int terms_of(const Problem &p) {
  return *p.alpha != 0 ? p.k : 0;
}

// Launches, of a kernel's four forms, the one for these transpositions.
using Kernel = void (*)(Problem);
__device__ inline Status start_tiles(cudaStream_t stream, const Problem &p,
                                     Kernel nn, Kernel nt, Kernel tn,
                                     Kernel tt) {
  Kernel kernel =
      p.transpose_a ? (p.transpose_b ? tt : tn) : (p.transpose_b ? nt : nn);
  unsigned tiles = divide_up(p.m, TILE_ROWS) * divide_up(p.n, TILE_COLS);
  kernel<<<tiles, THREADS, 0, stream>>>(p);
  return cudaGetLastError() == cudaSuccess ? CUBLAS_STATUS_SUCCESS
                                           : CUBLAS_STATUS_EXECUTION_FAILED;
}

} // namespace cudalab::sgemm
