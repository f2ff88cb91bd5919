// Adds two vectors, with one thread for each element.
// Usage: vector-add [LENGTH]
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

const int MAX = 100000, THREADS = 256;
static int a[MAX], b[MAX], sum[MAX];

__global__ void add(const int *a, const int *b, int *sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    sum[i] = a[i] + b[i];
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    fprintf(stderr, "CUDA error: %s\n", cudaGetErrorName(status));
    exit(EXIT_FAILURE);
  }
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1000;
  assert(n >= 1 && n <= MAX);
  for (int i = 0; i < n; i++) {
    a[i] = i + 1;
    b[i] = 3 * i;
  }

  int *d_a, *d_b, *d_sum;
  size_t bytes = n * sizeof(int);
  check(cudaMalloc(&d_a, bytes));
  check(cudaMalloc(&d_b, bytes));
  check(cudaMalloc(&d_sum, bytes));
  check(cudaMemcpy(d_a, a, bytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(d_b, b, bytes, cudaMemcpyHostToDevice));

  int blocks = n / THREADS;
  add<<<blocks, THREADS>>>(d_a, d_b, d_sum, n);
  check(cudaGetLastError());
  check(cudaMemcpy(sum, d_sum, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(d_a));
  check(cudaFree(d_b));
  check(cudaFree(d_sum));

  int right = 0;
  for (int i = 0; i < n; i++)
    right += sum[i] == a[i] + b[i];
  printf("first sum %d, last sum %d\n", sum[0], sum[n - 1]);
  printf("%d of %d sums are right\n", right, n);
  return right == n ? EXIT_SUCCESS : EXIT_FAILURE;
}
