// The trial of the fill.
#pragma once

#include "../fill/ladder.cuh"
#include "judge.cuh"

namespace cudalab::fill {

struct Shape {
  int64_t m, n;
  int64_t row_gap = 0, offset = 0;
  int32_t value = -123456789;
};

struct Reference {
  Problem p;

  __device__ bool covers(int64_t at) const {
    return at % p.lda < p.n;
  }
  __device__ bool accepts(int64_t, int32_t value, int32_t) const {
    return value == p.value;
  }
};

struct Trial {
  Shape s;
  int64_t lda = std::max<int64_t>(s.n + s.row_gap, 1);
  Buffer<int32_t> output{extent(s.m, s.n, lda), s.offset, {7}};

  Problem problem() const {
    return {s.m, s.n, s.value, output.data, lda};
  }
  bool is_right() const {
    return matches(output, Reference{problem()});
  }
};

inline Status call_library(Context &context, const Problem &p) {
  return cudalab_ifill(&context, p.m, p.n, p.value, p.a, p.lda);
}

} // namespace cudalab::fill
