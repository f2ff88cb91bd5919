#include <stdio.h>

#include "side.h"

__global__ void halve(float *values) {
  int i = threadIdx.x * SIDE + blockIdx.x;
  values[i] = i / 2.0f;
}

int main() {
  float host[SIDE * SIDE] = {0}, *device;
  cudaMalloc(&device, sizeof host);
  halve<<<SIDE, SIDE>>>(device);
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(device);
  printf("half of 99 is %.1f\n", host[99]);
  return host[99] != 49.5f;
}
