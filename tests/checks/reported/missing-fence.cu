// Adds up rainfall in one launch: each block leaves a subtotal, and the last to finish adds those.
// Finding: error race a __threadfence is missing between that access, at line 19
// Repair: a fence on each side
#include <stdio.h>

#define BLOCKS 16
#define PER_BLOCK 64

__device__ unsigned finished;

__global__ void rainfall(const int *mm, int *subtotal, int *total)
{
    __shared__ int sum;
    if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    atomicAdd(&sum, mm[blockIdx.x * PER_BLOCK + threadIdx.x]);
    __syncthreads();
    if (threadIdx.x != 0) return;
    subtotal[blockIdx.x] = sum;
#ifdef FIXED
    __threadfence();
#endif
    if (atomicAdd(&finished, 1) == BLOCKS - 1) { // FAULT
#ifdef FIXED
        __threadfence();
#endif
        int all = 0;
        for (int b = 0; b < BLOCKS; b++) all += subtotal[b];
        *total = all;
    }
}

int main()
{
    int mm[BLOCKS * PER_BLOCK], total, *d_mm, *d_sub, *d_total;
    for (int i = 0; i < BLOCKS * PER_BLOCK; i++) mm[i] = i % 7;
    cudaMalloc(&d_mm, sizeof mm);
    cudaMalloc(&d_sub, BLOCKS * sizeof(int));
    cudaMalloc(&d_total, sizeof total);
    cudaMemcpy(d_mm, mm, sizeof mm, cudaMemcpyHostToDevice);
    rainfall<<<BLOCKS, PER_BLOCK>>>(d_mm, d_sub, d_total);
    cudaMemcpy(&total, d_total, sizeof total, cudaMemcpyDeviceToHost);
    printf("%d mm\n", total);
    cudaFree(d_mm);
    cudaFree(d_sub);
    cudaFree(d_total);
    return 0;
}
