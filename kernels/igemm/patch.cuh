// The parts of rungs 2 and 3. A block computes a 128 x 128 tile of C from thin
// slices of A and B, and each thread keeps an 8 x 8 patch of it in registers.
#pragma once

#include "ladder.cuh"

namespace cudalab::igemm {

constexpr int TILE = 128, PATCH = 8;
constexpr int DEPTH = 16; // of a slice
constexpr int ACROSS = TILE / PATCH, THREADS = ACROSS * ACROSS;

// A is stored transposed, so that a patch reads both factors along a row. The
// four spare columns spread the transposing stores over the banks.
struct alignas(16) Slice {
  uint32_t a[DEPTH][TILE + 4];
  uint32_t b[DEPTH][TILE];
};

// Carries a thread's share of each slice in turn, from global memory through
// registers to shared memory.
class Carrier {
  static constexpr int SHARE = TILE * DEPTH / THREADS;
  static constexpr int A_APART = THREADS / DEPTH, B_APART = TILE / SHARE;

  const int a_row = threadIdx.x / DEPTH, a_col = threadIdx.x % DEPTH;
  const int b_row = threadIdx.x / B_APART, b_col = threadIdx.x % B_APART;
  const uint32_t *a, *b;
  int rows, cols; // that the matrices have, from this thread's first on
  uint32_t a_share[SHARE], b_share[SHARE];

public:
  __device__ explicit Carrier(const Problem &p) {
    int64_t row = p.top(TILE) + a_row, col = p.left(TILE) + b_col;
    a = p.a + row * p.lda + a_col;
    b = p.b + b_row * p.ldb + col;
    rows = min(p.m - row, (int64_t)TILE);
    cols = min(p.n - col, (int64_t)TILE);
  }

  // Loads the next slice, which starts `remaining` from the end of the sum.
  __device__ void fetch(const Problem &p, int64_t remaining) {
    int depth = min(remaining, (int64_t)DEPTH);
#pragma unroll
    for (int s = 0; s < SHARE; s++) {
      a_share[s] =
          a_col < depth && s * A_APART < rows ? a[s * A_APART * p.lda] : 0;
      b_share[s] = b_row < depth && s * B_APART < cols ? b[s * B_APART] : 0;
    }
    a += DEPTH;
    b += DEPTH * p.ldb;
  }

  __device__ void deliver(Slice &slice) const {
#pragma unroll
    for (int s = 0; s < SHARE; s++) {
      slice.a[a_col][a_row + s * A_APART] = a_share[s];
      slice.b[b_row][b_col + s * B_APART] = b_share[s];
    }
  }
};

// A patch is four squares of 4 x 4, half a tile apart. Neighbouring threads
// then read neighbouring 16-byte pieces of a slice, without bank conflicts.
class Patch {
  const int y = threadIdx.x / ACROSS, x = threadIdx.x % ACROSS;
  uint32_t sums[PATCH][PATCH] = {};

  // Where in the tile a thread's row or column number `i` is.
  __device__ static int place(int thread, int i) {
    return i / 4 * (TILE / 2) + thread * 4 + i % 4;
  }

public:
  __device__ void add(const Slice &slice) {
#pragma unroll
    for (int i = 0; i < DEPTH; i++)
#pragma unroll
      for (int r = 0; r < PATCH; r++)
#pragma unroll
        for (int c = 0; c < PATCH; c++)
          sums[r][c] += slice.a[i][place(y, r)] * slice.b[i][place(x, c)];
  }

  __device__ void store(const Problem &p) const {
    int64_t top = p.top(TILE), left = p.left(TILE);
#pragma unroll
    for (int r = 0; r < PATCH; r++)
#pragma unroll
      for (int c = 0; c < PATCH; c++)
        p.set_c(top + place(y, r), left + place(x, c), sums[r][c]);
  }
};

} // namespace cudalab::igemm
