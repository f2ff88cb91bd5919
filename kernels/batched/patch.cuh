// A thread's patch of C: four neighbouring columns of a few rows, in registers.
#pragma once

#include "ladder.cuh"

namespace cudalab::batched {

constexpr int PATCH_COLS = 4; // a float4

__device__ inline void add_scaled(float4 &sum, float a, float4 b) {
  sum = {sum.x + a * b.x, sum.y + a * b.y, sum.z + a * b.z, sum.w + a * b.w};
}

__device__ inline void store_quad(const Problem &p, float4 sum, float *out) {
  float4 value = {p.alpha * sum.x, p.alpha * sum.y, p.alpha * sum.z,
                  p.alpha * sum.w};
  if (p.beta != 0)
    add_scaled(value, p.beta, *(float4 *)out);
  __stcs((float4 *)out, value);
}

// Writes one row of a patch at `out`, which is `room` elements from the end of
// its row of C.
__device__ inline void store(const Problem &p, float4 sum, float *out,
                             int64_t room) {
  if (room >= PATCH_COLS && is_aligned(out, sizeof(float4))) {
    store_quad(p, sum, out);
    return;
  }
  const float sums[] = {sum.x, sum.y, sum.z, sum.w};
#pragma unroll
  for (int j = 0; j < PATCH_COLS; j++)
    if (j < room)
      out[j] = p.blend(sums[j], &out[j]);
}

} // namespace cudalab::batched
