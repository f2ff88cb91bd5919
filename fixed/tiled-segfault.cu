// Multiplies two n x n matrices in shared-memory tiles, and checks the result.
// Usage: tiled-segfault [N [BLOCK]]
#include <stdio.h>
#include <stdlib.h>
#include <vector>

template <int TILE>
__global__ void multiply(const int *a, const int *b, int *c, int n) {
  __shared__ int tile_a[TILE][TILE];
  __shared__ int tile_b[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * blockDim.y + y;
  int col = blockIdx.x * blockDim.x + x;

  int sum = 0;
  for (int t = 0; t < (n + TILE - 1) / TILE; t++) {
    int a_col = t * TILE + x;
    int b_row = t * TILE + y;
    tile_a[y][x] = row < n && a_col < n ? a[row * n + a_col] : 0;
    tile_b[y][x] = b_row < n && col < n ? b[b_row * n + col] : 0;
    __syncthreads();
    for (int k = 0; k < TILE; k++)
      sum += tile_a[y][k] * tile_b[k][x];
    __syncthreads();
  }
  if (row < n && col < n)
    c[row * n + col] = sum;
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    fprintf(stderr, "CUDA error: %s\n", cudaGetErrorName(status));
    exit(EXIT_FAILURE);
  }
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 64;
  int block = argc > 2 ? atoi(argv[2]) : 32;
  if (n < 1 || n > 4096 || block < 1) {
    fprintf(stderr, "N must be from 1 to 4096, and BLOCK at least 1\n");
    return 2;
  }

  void (*kernel)(const int *, const int *, int *, int);
  switch (block) {
  case 8:
    kernel = multiply<8>;
    break;
  case 16:
    kernel = multiply<16>;
    break;
  case 32:
    kernel = multiply<32>;
    break;
  default:
    fprintf(stderr, "BLOCK must be 8, 16 or 32\n");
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
  check(cudaMalloc(&d_a, bytes));
  check(cudaMalloc(&d_b, bytes));
  check(cudaMalloc(&d_c, bytes));
  check(cudaMemcpy(d_a, a.data(), bytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(d_b, b.data(), bytes, cudaMemcpyHostToDevice));

  int blocks = (n + block - 1) / block;
  kernel<<<dim3(blocks, blocks), dim3(block, block)>>>(d_a, d_b, d_c, n);
  check(cudaGetLastError());
  check(cudaMemcpy(c.data(), d_c, bytes, cudaMemcpyDeviceToHost));

  int *expected = NULL;
  check(cudaMallocHost(&expected, bytes));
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

  check(cudaFreeHost(expected));
  check(cudaFree(d_a));
  check(cudaFree(d_b));
  check(cudaFree(d_c));
  return right == n * n ? EXIT_SUCCESS : EXIT_FAILURE;
}
