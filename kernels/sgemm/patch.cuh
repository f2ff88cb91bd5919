// How rungs 2 to 4 divide C: a tile for each block, and a patch of that in
// each thread's registers.
#pragma once

#include "slices.cuh"

namespace cudalab::sgemm {

constexpr int LANES_DOWN = 8, LANES_ACROSS = WARP / LANES_DOWN;

// The sides of a tile and of a patch, and the terms in a slice.
template <int TILE_M, int TILE_N, int PATCH_M, int PATCH_N, int TERMS>
struct Tiling {
  static constexpr int ROWS = TILE_M, COLS = TILE_N, DEPTH = TERMS;
  static constexpr int PATCH_ROWS = PATCH_M, PATCH_COLS = PATCH_N;
  static constexpr int WARPS_DOWN = ROWS / PATCH_ROWS / LANES_DOWN;
  static constexpr int THREADS = ROWS / PATCH_ROWS * COLS / PATCH_COLS;

  __device__ static int64_t tiles(const Problem &p) {
    return divide_up(p.m, ROWS) * divide_up(p.n, COLS);
  }
};

// A block of large tiles takes nearly all of a multiprocessor's registers. The
// others finish a term sooner, so they need more of them to cover a fetch.
using Large = Tiling<256, 128, 8, 16, 8>;
using Medium = Tiling<128, 64, 8, 8, 16>;
using Small = Tiling<64, 32, 4, 4, 32>;

template <class T>
struct Slices {
  Slice<T::ROWS, T::DEPTH> a;
  Slice<T::COLS, T::DEPTH> b;
};

// A block's tile, and the carriers of its operands.
template <class T, bool TRANSPOSE_A, bool TRANSPOSE_B>
struct Tile {
  const int top, left;
  Carrier<T::ROWS, T::DEPTH, T::THREADS, TRANSPOSE_A> a;
  Carrier<T::COLS, T::DEPTH, T::THREADS, !TRANSPOSE_B> b;

  __device__ explicit Tile(const Problem &p)
      : top(blockIdx.x % (unsigned)divide_up(p.m, T::ROWS) * T::ROWS),
        left(blockIdx.x / (unsigned)divide_up(p.m, T::ROWS) * T::COLS),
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

  __device__ void deliver(Slices<T> &slices) const {
    a.deliver(slices.a);
    b.deliver(slices.b);
  }
};

// One term of a patch's rows of op(A) and of its columns of op(B).
template <class T>
struct Factors {
  float a[T::PATCH_ROWS], b[T::PATCH_COLS];
};

// A patch's rows and columns come in fours, interleaved with those of the other
// lanes, so that a warp reads a slice in unbroken runs.
template <class T>
class Patch {
  static constexpr int PATCH_ROWS = T::PATCH_ROWS, PATCH_COLS = T::PATCH_COLS;
  const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  const int y =
      warp % T::WARPS_DOWN * LANES_DOWN * PATCH_ROWS + lane % LANES_DOWN * 4;
  const int x =
      warp / T::WARPS_DOWN * LANES_ACROSS * PATCH_COLS + lane / LANES_DOWN * 4;
  float sums[PATCH_COLS][PATCH_ROWS];

  __device__ int row(int r) const {
    return y + r / 4 * 4 * LANES_DOWN + r % 4;
  }
  __device__ int col(int c) const {
    return x + c / 4 * 4 * LANES_ACROSS + c % 4;
  }

  // A tile that is whole and aligned, and replaces what C held, goes unchecked.
  __device__ void store_quads(float *tile, int64_t ldc, float alpha) const {
#pragma unroll
    for (int c = 0; c < PATCH_COLS; c++)
#pragma unroll
      for (int r = 0; r < PATCH_ROWS; r += 4) {
        const float *s = &sums[c][r];
        __stwb((float4 *)&tile[col(c) * ldc + row(r)],
               {alpha * s[0], alpha * s[1], alpha * s[2], alpha * s[3]});
      }
  }

public:
  // Given `= {}`, nvcc would load these zeros from global memory.
  __device__ Patch() {
    for (auto &column : sums)
      for (float &sum : column)
        sum = 0;
  }

  __device__ Factors<T> read(const Slices<T> &slices, int term) const {
    Factors<T> factors;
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
  __device__ void add(const Factors<T> &factors) {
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
    if (beta == 0 && p.m - top >= T::ROWS && p.n - left >= T::COLS &&
        p.ldc % 4 == 0 && is_aligned(p.c, sizeof(float4)))
      return store_quads(&p.c[(int64_t)left * p.ldc + top], p.ldc, alpha);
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
template <class T>
__device__ Status start_tiles(cudaStream_t stream, const Problem &p, Kernel nn,
                              Kernel nt, Kernel tn, Kernel tt) {
  Kernel kernel =
      p.transpose_a ? (p.transpose_b ? tt : tn) : (p.transpose_b ? nt : nn);
  // This is what <<<>>> does, but with the launch's own status. Asking
  // cudaGetLastError would take the blame for an earlier error of the caller's.
  void *parameters =
      cudaGetParameterBufferV2((void *)kernel, T::tiles(p), T::THREADS, 0);
  if (!parameters)
    return CUBLAS_STATUS_EXECUTION_FAILED;
  *(Problem *)parameters = p;
  return status_of(cudaLaunchDeviceV2(parameters, stream));
}

} // namespace cudalab::sgemm
