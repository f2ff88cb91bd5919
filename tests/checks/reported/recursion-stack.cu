// Measures how far each of four employees is from the top of a 400-long chain of managers, recursively.
// Finding: error stack-overflow it has 1024 bytes
// Repair: cudaLimitStackSize
#include <stdio.h>

#define N 400

__device__ __noinline__ int depth(const int *boss, int who)
{
    if (boss[who] < 0) return 0;
    int above = depth(boss, boss[who]); // FAULT
    return above + (above % 2 ? 1 : boss[who] >= 0);
}

__global__ void measure(const int *boss, int *out) { out[threadIdx.x] = depth(boss, N - 1 - threadIdx.x); }

int main()
{
    int boss[N], out[4] = {0}, *d_boss, *d_out;
    for (int i = 0; i < N; i++) boss[i] = i - 1;
#ifdef FIXED
    cudaDeviceSetLimit(cudaLimitStackSize, 48 * 1024);
#endif
    cudaMalloc(&d_boss, sizeof boss);
    cudaMalloc(&d_out, sizeof out);
    cudaMemcpy(d_boss, boss, sizeof boss, cudaMemcpyHostToDevice);
    measure<<<1, 4>>>(d_boss, d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    printf("depths %d %d\n", out[0], out[3]);
    cudaFree(d_boss);
    cudaFree(d_out);
    return 0;
}
