// Rung 1: the kernel of fixed/tiled-segfault.cu, with its 32 x 32 tiles.
//
// A thread computes one element of C. Each multiply-add needs two values from
// shared memory, which cannot deliver them as fast as they could be multiplied.
#include "ladder.cuh"

namespace cudalab::igemm::lesson {

constexpr int TILE = 32;

__global__ void multiply(Problem p) {
  __shared__ uint32_t tile_a[TILE][TILE];
  __shared__ uint32_t tile_b[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int64_t row = p.top(TILE) + y, col = p.left(TILE) + x;
  const uint32_t *a = p.a + row * p.lda + x, *b = p.b + y * p.ldb + col;
  int64_t a_terms = row < p.m ? p.k - x : 0, b_terms = col < p.n ? p.k - y : 0;

  uint32_t sum = 0;
  for (int64_t t = 0; t < p.k; t += TILE, a += TILE, b += TILE * p.ldb) {
    tile_a[y][x] = t < a_terms ? *a : 0;
    tile_b[y][x] = t < b_terms ? *b : 0;
    __syncthreads();
    for (int i = 0; i < TILE; i++)
      sum += tile_a[y][i] * tile_b[i][x];
    __syncthreads();
  }
  p.set_c(row, col, sum);
}

Status run(Context &context, const Problem &p) {
  return launch(context, multiply, {p.tiles(TILE), dim3(TILE, TILE)}, p);
}

} // namespace cudalab::igemm::lesson
