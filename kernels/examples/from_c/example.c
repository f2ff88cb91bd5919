// Uses the installed library from C: squares a matrix of threes.
#include <cuda_runtime_api.h>
#include <cudalab_kernels.h>
#include <stdio.h>

enum { N = 200 };

int main(void) {
  const size_t size = sizeof(int32_t[N][N]);
  cudalab_handle handle = NULL;
  void *a = NULL, *c = NULL;
  int32_t corner = 0;

  // Every one of these calls returns 0 for success.
  int failed = cudalab_create(&handle, 0) || cudaMalloc(&a, size) ||
               cudaMalloc(&c, size) || cudalab_ifill(handle, N, N, 3, a, N) ||
               cudalab_igemm(handle, N, N, N, a, N, a, N, c, N) ||
               cudaMemcpy(&corner, c, sizeof corner, cudaMemcpyDeviceToHost);
  if (failed)
    fprintf(stderr, "A call failed. Is there a GPU?\n");
  else
    printf("C[0][0] = %d\n", corner);

  cudaFree(a);
  cudaFree(c);
  cudalab_destroy(handle);
  return failed || corner != 3 * 3 * N;
}
