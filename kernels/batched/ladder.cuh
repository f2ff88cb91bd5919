// Many small products with one B. They do few sums for each byte, so the limit
// is the speed at which memory can deliver A and take C.
#pragma once

#include "../library/context.cuh"

namespace cudalab::batched {

// cudalab_sgemm_shared_b's arguments. As B is shared, a row of C depends on one
// row of A alone, so the methods number the rows through the whole batch.
struct Problem {
  bool transpose_a, transpose_b;
  int64_t m, n, k;
  float alpha;
  const float *a;
  int64_t lda, stride_a;
  const float *b;
  int64_t ldb;
  float beta;
  float *c;
  int64_t ldc, stride_c;
  int64_t batch_count;

  __host__ __device__ int64_t rows() const {
    return batch_count * m;
  }

  // Whether the rows of A, and those of C, are evenly spaced through the batch.
  bool stacks() const {
    return !transpose_a && stride_a == m * lda && stride_c == m * ldc;
  }

  // Where a row starts. Division is slow, and evenly spaced rows need none.
  __device__ int64_t start_of(int64_t row, int64_t apart,
                              int64_t stride) const {
    return stride == m * apart ? row * apart
                               : row / m * stride + row % m * apart;
  }

  // A row of op(A) starts at a_row, and its elements are a_step apart.
  __device__ const float *a_row(int64_t row) const {
    return a + start_of(row, transpose_a ? 1 : lda, stride_a);
  }
  __device__ int64_t a_step() const {
    return transpose_a ? lda : 1;
  }

  __device__ const float *b_at(int64_t i, int64_t col) const {
    return transpose_b ? &b[col * ldb + i] : &b[i * ldb + col];
  }
  __device__ int64_t b_step() const {
    return transpose_b ? 1 : ldb;
  }

  __device__ float *c_row(int64_t row) const {
    return c + start_of(row, ldc, stride_c);
  }

  // What replaces *old. With beta at 0 that is not read: it may be a NaN.
  __device__ float blend(float sum, const float *old) const {
    return beta == 0 ? alpha * sum : alpha * sum + beta * *old;
  }
};

// clang-format off
namespace lesson      { Status run(Context &, const Problem &); }
namespace tall_matrix { Status run(Context &, const Problem &); }
namespace patches     { Status run(Context &, const Problem &); }
namespace staged_rows { Status run(Context &, const Problem &); }
namespace resident_b  { Status run(Context &, const Problem &); }
// clang-format on

inline constexpr Rung<Problem> LADDER[] = {{"lesson", lesson::run},
                                           {"tall-matrix", tall_matrix::run},
                                           {"patches", patches::run},
                                           {"staged-rows", staged_rows::run},
                                           {"resident-b", resident_b::run}};

} // namespace cudalab::batched
