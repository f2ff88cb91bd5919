#include <stdio.h>
#include <stdlib.h>

__global__ void square(int *values) {
  int i = threadIdx.x;
  values[i] = i * i;
}

int main(int, char **argv) {
  int n = atoi(argv[1]), host[32] = {0}, *device;
  if (n > 32)
    return 2;
  size_t bytes = n * sizeof(int);
  cudaMalloc(&device, bytes);
  square<<<1, n>>>(device);
  cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost);
  cudaFree(device);
  printf("last square %d\n", host[n - 1]);
  return host[n - 1] != (n - 1) * (n - 1);
}
