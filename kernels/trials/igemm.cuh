// The trial of the integer product, against the definition.
#pragma once

#include "../igemm/ladder.cuh"
#include "judge.cuh"

namespace cudalab::igemm {

struct Shape {
  int64_t m, k, n;
  int64_t row_gap = 0, offset = 0;
};

struct Reference {
  Problem p;

  __device__ bool covers(int64_t at) const {
    return at % p.ldc < p.n;
  }
  __device__ bool accepts(int64_t at, uint32_t value, uint32_t) const {
    int64_t row = at / p.ldc, col = at % p.ldc;
    uint32_t sum = 0;
    for (int64_t i = 0; i < p.k; i++)
      sum += p.a[row * p.lda + i] * p.b[i * p.ldb + col];
    return value == sum;
  }
};

struct Trial {
  Shape s;
  // The gaps differ, so that one leading dimension cannot pass for another.
  int64_t lda = std::max<int64_t>(s.k + s.row_gap, 1);
  int64_t ldb = std::max<int64_t>(s.n + 2 * s.row_gap, 1);
  int64_t ldc = std::max<int64_t>(s.n + 3 * s.row_gap, 1);
  Buffer<uint32_t> a{extent(s.m, s.k, lda), s.offset, {8}};
  Buffer<uint32_t> b{extent(s.k, s.n, ldb), s.offset, {9}};
  Buffer<uint32_t> output{extent(s.m, s.n, ldc), s.offset, {10}};

  Problem problem() const {
    return {s.m, s.n, s.k, a.data, lda, b.data, ldb, output.data, ldc};
  }
  bool is_right() const {
    return matches(output, Reference{problem()});
  }
};

inline Status call_library(Context &context, const Problem &p) {
  return cudalab_igemm(&context, p.m, p.n, p.k, (const int32_t *)p.a, p.lda,
                       (const int32_t *)p.b, p.ldb, (int32_t *)p.c, p.ldc);
}

} // namespace cudalab::igemm
