// The trial of the SGEMM that a kernel starts, against sums in double
// precision.
#pragma once

#include "../sgemm/ladder.cuh"
#include "judge.cuh"

namespace cudalab::sgemm {

struct Shape {
  int m, k, n;
  float alpha = 1, beta = 0;
  bool transpose_a = false, transpose_b = false;
  int column_gap = 0, offset = 0;
};

struct Reference {
  Problem p;

  __device__ bool covers(int64_t at) const {
    return at % p.ldc < p.m;
  }

  __device__ bool accepts(int64_t at, float value, float before) const {
    int64_t row = at % p.ldc, col = at / p.ldc;
    RoundedSum sum;
    if (*p.beta != 0)
      sum.add((double)*p.beta * before);
    for (int64_t i = 0; i < p.k && *p.alpha != 0; i++)
      sum.add((double)*p.alpha *
              p.a[p.transpose_a ? row * p.lda + i : i * p.lda + row] *
              p.b[p.transpose_b ? i * p.ldb + col : col * p.ldb + i]);
    return sum.could_be(value);
  }
};

struct Trial {
  Shape s;
  Layout la{s.k, s.m, s.transpose_a, s.column_gap};
  Layout lb{s.n, s.k, s.transpose_b, 2 * s.column_gap};
  Layout lc{s.n, s.m, false, 3 * s.column_gap};
  Buffer<float> a{la.count, s.offset, {11, s.alpha == 0}};
  Buffer<float> b{lb.count, s.offset, {12, s.alpha == 0}};
  Buffer<float> output{lc.count, s.offset, {13, s.beta == 0}};
  Buffer<float> scalars{2, 0, {}};

  Trial(const Shape &shape) : s(shape) {
    const float values[] = {s.alpha, s.beta};
    require(cudaMemcpy(scalars.data, values, sizeof values,
                       cudaMemcpyHostToDevice));
  }

  Problem problem() const {
    return {s.transpose_a,
            s.transpose_b,
            s.m,
            s.n,
            s.k,
            &scalars.data[0],
            a.data,
            (int)la.leading,
            b.data,
            (int)lb.leading,
            &scalars.data[1],
            output.data,
            (int)lc.leading};
  }

  bool is_right() const {
    return matches(output, Reference{problem()});
  }
};

} // namespace cudalab::sgemm
