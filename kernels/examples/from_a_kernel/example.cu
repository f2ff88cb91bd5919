// Uses the installed library from a kernel: squares a 2 x 2 matrix.
#include <cudalab_kernels.h>
#include <stdio.h>

__device__ float a[] = {1, 2, 3, 4}, c[4], one = 1, zero = 0;

__global__ void square() {
  if (cudalab_device_sgemm(0, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a, 2, a,
                           2, &zero, c, 2) != CUBLAS_STATUS_SUCCESS)
    __trap();
}

int main() {
  square<<<1, 1>>>();
  float result[4];
  if (cudaMemcpyFromSymbol(result, c, sizeof result) != cudaSuccess) {
    fprintf(stderr, "A call failed. Is there a GPU?\n");
    return 1;
  }
  printf("%g %g\n%g %g\n", result[0], result[2], result[1], result[3]);
  return result[0] != 7 || result[1] != 10 || result[2] != 15 ||
         result[3] != 22;
}
