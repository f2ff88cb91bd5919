// Sets every element of an N x N matrix to 1 on the GPU, and prints it.
#include <stdio.h>
#include <stdlib.h>

#define N 5

static int failures = 0;

static void check(cudaError_t status, const char *what) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%s: %s\n", what, cudaGetErrorName(status));
    failures++;
  }
}

__global__ void fill(int **matrix) {
  int i = threadIdx.x;
  int j = threadIdx.y;
  if (i < N && j < N)
    matrix[i][j] = 1;
}

int main() {
  int **matrix = (int **)malloc(N * sizeof(int *));
  for (int i = 0; i < N; i++)
    matrix[i] = (int *)calloc(N, sizeof(int));

  // The same shape on the device: a table of pointers, and a row for each.
  int **d_matrix;
  int *d_rows[N];
  check(cudaMalloc(&d_matrix, N * sizeof(int *)), "allocate the table");
  for (int i = 0; i < N; i++)
    check(cudaMalloc(&d_rows[i], N * sizeof(int)), "allocate a row");
  check(cudaMemcpy(d_matrix, d_rows, sizeof d_rows, cudaMemcpyHostToDevice),
        "fill the table");

  fill<<<1, dim3(N, N)>>>(d_matrix);
  check(cudaGetLastError(), "launch fill");
  check(cudaDeviceSynchronize(), "wait for fill");

  size_t bytes = N * sizeof(int);
  for (int i = 0; i < N; i++)
    check(cudaMemcpy(matrix[i], d_rows[i], bytes, cudaMemcpyDeviceToHost),
          "copy a row back");

  int ones = 0;
  for (int i = 0; i < N; i++) {
    for (int j = 0; j < N; j++) {
      printf("%2d", matrix[i][j]);
      ones += matrix[i][j] == 1;
    }
    printf("\n");
  }
  printf("%d of %d elements are 1\n", ones, N * N);

  for (int i = 0; i < N; i++)
    check(cudaFree(d_rows[i]), "free a row");
  check(cudaFree(d_matrix), "free the table");
  for (int i = 0; i < N; i++)
    free(matrix[i]);
  free(matrix);
  return failures == 0 && ones == N * N ? EXIT_SUCCESS : EXIT_FAILURE;
}
