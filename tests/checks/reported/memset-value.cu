// Starts every account's growth factor at one, and compounds three years of interest.
// Finding: warning fill-value each float in `d_factor` becomes 2.36943e-38
// Repair: write a kernel that fills the array
#include <stdio.h>

#define N 64

__global__ void ones(float *f) { f[threadIdx.x] = 1.0f; }
__global__ void compound(float *f) { f[threadIdx.x] *= 1.5f; }

int main()
{
    float factor[N], *d_factor;
    cudaMalloc(&d_factor, sizeof factor);
#ifdef FIXED
    ones<<<1, N>>>(d_factor);
#else
    cudaMemset(d_factor, 1.0f, sizeof factor); // FAULT
#endif
    for (int year = 0; year < 3; year++) compound<<<1, N>>>(d_factor);
    cudaMemcpy(factor, d_factor, sizeof factor, cudaMemcpyDeviceToHost);
    printf("factor %.3f\n", factor[0]);
    cudaFree(d_factor);
    return 0;
}
