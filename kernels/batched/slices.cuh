// How rung 5 divides C into a tile for each warp, and brings a tile's rows of A
// into shared memory in thin slices. A quad is four neighbouring floats.
#pragma once

#include "patch.cuh"

#include <cuda_pipeline_primitives.h>

namespace cudalab::batched::resident_b {

constexpr int DEPTH = 16; // the terms in a slice
constexpr int PATCH_ROWS = 8, PATCH_QUADS = 2;

// A tile is as wide as B, rounded up to COLS, and has a patch for each lane.
template <int TILE_COLS>
struct Tile {
  static constexpr int COLS = TILE_COLS;
  static constexpr int LANES_ACROSS = COLS / 4 / PATCH_QUADS;
  static constexpr int LANES_DOWN = WARP / LANES_ACROSS;
  static constexpr int ROWS = LANES_DOWN * PATCH_ROWS;

  // Which quad of the tile's rows is quad q of this lane's patch.
  __device__ static int quad(int q) {
    return threadIdx.x % LANES_ACROSS + q * LANES_ACROSS;
  }

  // How many rows are in the tile that starts at `top`.
  __device__ static int rows_from(const Problem &p, int64_t top) {
    return min(max(p.rows() - top, int64_t{0}), int64_t{ROWS});
  }
};

// What lies past the edges of A and B is staged as 0.
template <class T>
__device__ void stage(T &to, const float *from, bool inside) {
  if (inside)
    __pipeline_memcpy_async(&to, from, sizeof to);
  else
    to = {};
}

// Four terms of each of a patch's rows of A.
struct Factors {
  float of[PATCH_ROWS][4];
};

// A lane's place in A: its first quad of a tile that has so many rows.
struct Source {
  const float *start;
  int rows;
};

// A slice lies in shared memory as it does in A, so that it is both copied and
// read in quads. Here a quad is four terms of one row.
template <int COLS>
struct SliceByRows {
  using T = Tile<COLS>;
  static constexpr int ACROSS = DEPTH / 4;
  float4 quads[T::ROWS][ACROSS + 1]; // the spare spreads rows over the banks

  // Which row of the tile is row r of this lane's patch.
  __device__ static int row(int r) {
    return threadIdx.x / T::LANES_ACROSS + r * T::LANES_DOWN;
  }

  __device__ static Source source(const Problem &p, int64_t top) {
    int row = threadIdx.x / ACROSS, quad = threadIdx.x % ACROSS;
    return {p.a + (top + row) * p.lda + 4 * quad, T::rows_from(p, top)};
  }

  __device__ void fetch(const Problem &p, Source from, int first) {
    int row = threadIdx.x / ACROSS, quad = threadIdx.x % ACROSS;
#pragma unroll
    for (int r = 0; r < T::ROWS; r += WARP / ACROSS)
      stage(quads[row + r][quad], from.start + r * p.lda + first,
            row + r < from.rows && first + 4 * quad < (int)p.k);
  }

  __device__ Factors read(int term) const {
    Factors factors;
#pragma unroll
    for (int r = 0; r < PATCH_ROWS; r++) {
      auto [t0, t1, t2, t3] = quads[row(r)][term / 4];
      float *to = factors.of[r];
      to[0] = t0, to[1] = t1, to[2] = t2, to[3] = t3;
    }
    return factors;
  }
};

// With A transposed, a quad is one term of four rows.
template <int COLS>
struct SliceByTerms {
  using T = Tile<COLS>;
  static constexpr int ACROSS = T::ROWS / 4;
  float4 quads[DEPTH][ACROSS];

  __device__ static int row(int r) {
    return (threadIdx.x / T::LANES_ACROSS + r / 4 * T::LANES_DOWN) * 4 + r % 4;
  }

  __device__ static Source source(const Problem &p, int64_t top) {
    int term = threadIdx.x / ACROSS, quad = threadIdx.x % ACROSS;
    return {p.a_row(top + 4 * quad) + term * p.lda, T::rows_from(p, top)};
  }

  __device__ void fetch(const Problem &p, Source from, int first) {
    int term = threadIdx.x / ACROSS, quad = threadIdx.x % ACROSS;
    const float *next = from.start + first * p.lda;
#pragma unroll
    for (int t = 0; t < DEPTH; t += WARP / ACROSS)
      stage(quads[term + t][quad], next + t * p.lda,
            4 * quad < from.rows && first + term + t < (int)p.k);
  }

  __device__ Factors read(int term) const {
    Factors factors;
#pragma unroll
    for (int r = 0; r < PATCH_ROWS; r += 4)
      for (int t = 0; t < 4; t++) {
        auto [r0, r1, r2, r3] = quads[term + t][row(r) / 4];
        auto *to = &factors.of[r];
        to[0][t] = r0, to[1][t] = r1, to[2][t] = r2, to[3][t] = r3;
      }
    return factors;
  }
};

} // namespace cudalab::batched::resident_b
