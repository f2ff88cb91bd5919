// The product of two int32 matrices, exact modulo 2^32, which cuBLAS lacks. It
// is limited by arithmetic, once each value that is loaded is used often
// enough.
#pragma once

#include "../library/context.cuh"

namespace cudalab::igemm {

// The elements are unsigned here, as only unsigned overflow is defined. The
// bits of the result are the same.
struct Problem {
  int64_t m, n, k;
  const uint32_t *a;
  int64_t lda;
  const uint32_t *b;
  int64_t ldb;
  uint32_t *c;
  int64_t ldc;

  // Past their edges, A and B read as 0 and C ignores what it is given.
  __device__ uint32_t a_at(int64_t row, int64_t i) const {
    return row < m && i < k ? a[row * lda + i] : 0;
  }
  __device__ uint32_t b_at(int64_t i, int64_t col) const {
    return i < k && col < n ? b[i * ldb + col] : 0;
  }
  __device__ void set_c(int64_t row, int64_t col, uint32_t value) const {
    if (row < m && col < n)
      c[row * ldc + col] = value;
  }

  // A block for each square tile of C, and the corner of this block's.
  int64_t tiles(int side) const {
    return divide_up(m, side) * divide_up(n, side);
  }
  __device__ int64_t top(int side) const {
    return (int64_t)(blockIdx.x / (unsigned)divide_up(n, side)) * side;
  }
  __device__ int64_t left(int side) const {
    return (int64_t)(blockIdx.x % (unsigned)divide_up(n, side)) * side;
  }
};

// clang-format off
namespace lesson       { Status run(Context &, const Problem &); }
namespace patches      { Status run(Context &, const Problem &); }
namespace prefetch     { Status run(Context &, const Problem &); }
namespace tensor_cores { Status run(Context &, const Problem &); }
// clang-format on

// Runs the rung that suits the sizes and the GPU.
Status run_best(Context &, const Problem &);

inline constexpr Rung<Problem> LADDER[] = {{"lesson", lesson::run},
                                           {"patches", patches::run},
                                           {"prefetch", prefetch::run},
                                           {"tensor-cores", tensor_cores::run}};

} // namespace cudalab::igemm
