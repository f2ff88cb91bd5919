// Rung 4's operands: A and B split into bytes, padded with zeros, and laid out
// in the very order in which the tensor cores' instruction wants them.
#pragma once

#include "ladder.cuh"

namespace cudalab::igemm::tensor_cores {

constexpr int BYTES = 4;
constexpr int LINES = 16, STEP = 32;

// 16 lines (rows of A, or columns of B) by 32 terms of the sum. For each byte
// of those values, each lane of a warp holds four words. A word has that byte
// of four successive terms, from term 4 * (lane % 4) or the 16th after, and
// from line lane / 4 or the 8th after.
struct Fragment {
  uint4 bytes[BYTES][WARP];
};

__device__ inline uint32_t gather_byte(const uint32_t (&terms)[4], int byte) {
  uint32_t word = 0;
  for (int t = 0; t < 4; t++)
    word |= (terms[t] >> 8 * byte & 0xff) << 8 * t;
  return word;
}

// Makes one fragment with each warp. A block's `group` fragments lie side by
// side in the matrix, and the next block takes the next step of the same lines.
template <bool IS_A>
__global__ void split(Problem p, int64_t steps, Fragment *fragments) {
  int lane = threadIdx.x, group = blockDim.y;
  int64_t line = (blockIdx.x / steps * group + threadIdx.y) * LINES + lane / 4;
  int64_t term = blockIdx.x % steps * STEP + lane % 4 * 4;

  uint32_t terms[4][4];
#pragma unroll
  for (int word = 0; word < 4; word++)
#pragma unroll
    for (int t = 0; t < 4; t++)
      terms[word][t] =
          IS_A ? p.a_at(line + word % 2 * 8, term + word / 2 * 16 + t)
               : p.b_at(term + word % 2 * 16 + t, line + word / 2 * 8);

  Fragment &fragment = fragments[(int64_t)blockIdx.x * group + threadIdx.y];
#pragma unroll
  for (int byte = 0; byte < BYTES; byte++)
    fragment.bytes[byte][lane] = {
        gather_byte(terms[0], byte), gather_byte(terms[1], byte),
        gather_byte(terms[2], byte), gather_byte(terms[3], byte)};
}

// A lane's part of a 16 x 16 square of sums: two halves of 16 x 8.
struct Square {
  uint32_t halves[2][4];

  // Adds the product of one byte of two fragments. The sums wrap.
  __device__ void add(uint4 a, uint4 b) {
    add_half(halves[0], a, b.x, b.y);
    add_half(halves[1], a, b.z, b.w);
  }

  // Where in the square a lane's halves[half][i] belongs.
  __device__ static int row(int lane, int i) {
    return lane / 4 + i / 2 * 8;
  }
  __device__ static int col(int lane, int half, int i) {
    return half * 8 + lane % 4 * 2 + i % 2;
  }

private:
  __device__ static void add_half(uint32_t (&sums)[4], uint4 a, uint32_t b0,
                                  uint32_t b1) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1));
#else
    __trap(); // `run` launches no such build
#endif
  }
};

} // namespace cudalab::igemm::tensor_cores
