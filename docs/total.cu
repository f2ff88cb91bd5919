// Adds up 128 ones in shared memory, halving the work at each turn.
#include <stdio.h>

const int N = 128;

__global__ void total(int *out) {
  __shared__ int part[N];
  int t = threadIdx.x;
  part[t] = 1;
  __syncthreads();
  for (int half = N / 2; half > 0; half /= 2) {
    if (t < half)
      part[t] += part[t + half];
  }
  if (t == 0)
    *out = part[0];
}

int main() {
  int *d_sum, sum = 0;
  cudaMalloc(&d_sum, sizeof(int));
  total<<<1, N>>>(d_sum);
  cudaMemcpy(&sum, d_sum, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_sum);
  printf("%d\n", sum);
}
