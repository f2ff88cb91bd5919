// Uses 128-bit division, a string's precision, and the calls that wait although they seem not to.
#include <cstdio>

__global__ void wide(unsigned long long a, unsigned long long b, unsigned long long m) {
  unsigned __int128 product = (unsigned __int128)a * b;
  __int128 negative = -(__int128)(product >> 1);
  printf("%llu %llu %lld\n", (unsigned long long)(product % m), (unsigned long long)(product / b), (long long)(negative % m));
}

__global__ void unterminated(const char *text) { printf("%.4s %.*s\n", text, 2, text + 2); }

__global__ void increment(int *value) { ++*value; }

int main() {
  wide<<<1, 1>>>(0xFEDCBA9876543210, 0x123456789ABCDEF1, 1000000007);
  char *text;
  cudaMalloc(&text, 4);
  cudaMemcpy(text, "warp", 4, cudaMemcpyHostToDevice);
  unterminated<<<1, 1>>>(text);
  cudaFree(text);

  int *managed, *pinned, seven = 7;
  cudaMallocManaged(&managed, sizeof *managed);
  cudaMemset(managed, 0, sizeof *managed);
  *managed = 41;
  increment<<<1, 1>>>(managed);
  cudaDeviceSynchronize();
  cudaMallocHost(&pinned, sizeof *pinned);
  cudaMemcpyAsync(pinned, &seven, sizeof seven, cudaMemcpyHostToHost);
  printf("managed %d, pinned %d\n", *managed, *pinned);

  int failures = 0;
  for (int round = 0; round < 100; round++) {
    void *scratch;
    failures += cudaMallocAsync(&scratch, 1 << 30, 0) != cudaSuccess;
    cudaFreeAsync(scratch, 0);
  }
  printf("%d failures: %s\n", failures, cudaGetErrorName(cudaDeviceSynchronize()));
}
