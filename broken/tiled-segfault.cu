// Multiplies two n x n matrices in shared-memory tiles, and checks the result.
// Usage: tiled-segfault [N [BLOCK]]
#include <stdio.h>
#include <stdlib.h>
#include <vector>

#define TILE 16

__global__ void multiply(const int *a, const int *b, int *c, int n) {
  __shared__ int tile_a[TILE][TILE];
  __shared__ int tile_b[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * blockDim.y + y;
  int col = blockIdx.x * blockDim.x + x;

  int sum = 0;
  for (int t = 0; t < gridDim.x; t++) {
    int in_a = row * n + t * TILE + x;
    int in_b = (t * TILE + y) * n + col;
    tile_a[y][x] = in_a < n * n ? a[in_a] : 0;
    tile_b[y][x] = in_b < n * n ? b[in_b] : 0;
    __syncthreads();
    for (int k = 0; k < TILE; k++)
      sum += tile_a[y][k] * tile_b[k][x];
    __syncthreads();
  }
  if (row < n && col < n)
    c[row * n + col] = sum;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 64;
  int block = argc > 2 ? atoi(argv[2]) : 32;
  if (n < 1 || n > 4096 || block < 1) {
    fprintf(stderr, "N must be from 1 to 4096, and BLOCK at least 1\n");
    return 2;
  }
  printf("n = %d, blocks of %d x %d threads\n", n, block, block);

  std::vector<int> a(n * n), b(n * n), c(n * n);
  for (int i = 0; i < n * n; i++) {
    a[i] = i % 7 + 1;
    b[i] = i % 11 + 1;
  }

  size_t bytes = n * n * sizeof(int);
  int *d_a, *d_b, *d_c;
  cudaMalloc(&d_a, bytes);
  cudaMalloc(&d_b, bytes);
  cudaMalloc(&d_c, bytes);
  cudaMemcpy(d_a, a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b.data(), bytes, cudaMemcpyHostToDevice);

  int blocks = (n + block - 1) / block;
  multiply<<<dim3(blocks, blocks), dim3(block, block)>>>(d_a, d_b, d_c, n);
  cudaMemcpy(c.data(), d_c, bytes, cudaMemcpyDeviceToHost);

  int *expected = NULL;
  cudaMallocHost(&expected, bytes);
  int right = 0;
  for (int i = 0; i < n * n; i++) {
    expected[i] = 0;
    for (int k = 0; k < n; k++)
      expected[i] += a[i / n * n + k] * b[k * n + i % n];
    right += c[i] == expected[i];
  }

  for (int row = 0; row < n && row < 4; row++) {
    for (int col = 0; col < n && col < 4; col++)
      printf(" %6d", c[row * n + col]);
    printf("\n");
  }
  printf("%d of %d elements match the CPU\n", right, n * n);

  cudaFreeHost(expected);
  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);
  return right == n * n ? EXIT_SUCCESS : EXIT_FAILURE;
}
