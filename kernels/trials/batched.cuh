// The trial of the batched product, against sums in double precision.
#pragma once

#include "../batched/ladder.cuh"
#include "judge.cuh"

namespace cudalab::batched {

struct Shape {
  int64_t batch_count, m, k, n;
  float alpha = 1, beta = 0;
  bool transpose_a = false, transpose_b = false;
  int64_t row_gap = 0, matrix_gap = 0, offset = 0;
  int64_t c_gap = 0; // more, between the rows of C alone
};

struct Reference {
  Problem p;

  __device__ bool covers(int64_t at) const {
    return at % p.stride_c / p.ldc < p.m && at % p.stride_c % p.ldc < p.n;
  }

  __device__ bool accepts(int64_t at, float value, float before) const {
    const float *a = p.a + at / p.stride_c * p.stride_a;
    int64_t row = at % p.stride_c / p.ldc, col = at % p.stride_c % p.ldc;
    RoundedSum sum;
    if (p.beta != 0)
      sum.add((double)p.beta * before);
    for (int64_t i = 0; i < p.k && p.alpha != 0; i++)
      sum.add((double)p.alpha *
              a[p.transpose_a ? i * p.lda + row : row * p.lda + i] *
              p.b[p.transpose_b ? col * p.ldb + i : i * p.ldb + col]);
    return sum.could_be(value);
  }
};

struct Trial {
  Shape s;
  Layout la{s.m, s.k, s.transpose_a, s.row_gap, s.batch_count, s.matrix_gap};
  Layout lb{s.k, s.n, s.transpose_b, 2 * s.row_gap};
  Layout lc{s.m, s.n, false, s.row_gap + s.c_gap, s.batch_count, s.matrix_gap};
  Buffer<float> a{la.count, s.offset, {1, s.alpha == 0}};
  Buffer<float> b{lb.count, s.offset, {2, s.alpha == 0}};
  Buffer<float> output{lc.count, s.offset, {3, s.beta == 0}};

  Problem problem() const {
    return {s.transpose_a, s.transpose_b, s.m,        s.n,
            s.k,           s.alpha,       a.data,     la.leading,
            la.stride,     b.data,        lb.leading, s.beta,
            output.data,   lc.leading,    lc.stride,  s.batch_count};
  }

  bool is_right() const {
    return matches(output, Reference{problem()});
  }
};

inline Status call_library(Context &context, const Problem &p) {
  return cudalab_sgemm_shared_b(
      &context, p.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N,
      p.transpose_b ? CUBLAS_OP_C : CUBLAS_OP_N, p.m, p.n, p.k, p.alpha, p.a,
      p.lda, p.stride_a, p.b, p.ldb, p.beta, p.c, p.ldc, p.stride_c,
      p.batch_count);
}

} // namespace cudalab::batched
