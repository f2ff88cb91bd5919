#include <stdio.h>

__global__ void fill(int *data) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] = i;
}

int main() {
  int *data;
  cudaMalloc(&data, 100 * sizeof(int));
  fill<<<1, 128>>>(data);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  cudaFree(data);
}
