// Finds the cheapest fare in one launch: blocks publish their best, and the last block compares them.
// Finding: warning race no __threadfence follows the wait at line 17
// Repair: a fence on each side
#include <stdio.h>

#define BLOCKS 32

__device__ unsigned arrivals;

__global__ void cheapest(const int *fares, int *best, int *answer)
{
    __shared__ bool last;
    int mine = __reduce_min_sync(0xffffffff, fares[blockIdx.x * 32 + threadIdx.x]);
    if (threadIdx.x == 0) {
        best[blockIdx.x] = mine;
        __threadfence();
        last = atomicAdd(&arrivals, 1) == BLOCKS - 1;
#ifdef FIXED
        __threadfence();
#endif
    }
    __syncthreads();
    if (last) {
        int low = __reduce_min_sync(0xffffffff, best[threadIdx.x]); // FAULT
        if (threadIdx.x == 0) *answer = low;
    }
}

int main()
{
    int fares[BLOCKS * 32], answer, *d_fares, *d_best, *d_answer;
    for (int i = 0; i < BLOCKS * 32; i++) fares[i] = 40 + (i * 61 + 500) % 997;
    cudaMalloc(&d_fares, sizeof fares);
    cudaMalloc(&d_best, BLOCKS * sizeof(int));
    cudaMalloc(&d_answer, sizeof answer);
    cudaMemcpy(d_fares, fares, sizeof fares, cudaMemcpyHostToDevice);
    cheapest<<<BLOCKS, 32>>>(d_fares, d_best, d_answer);
    cudaMemcpy(&answer, d_answer, sizeof answer, cudaMemcpyDeviceToHost);
    printf("cheapest %d\n", answer);
    cudaFree(d_fares);
    cudaFree(d_best);
    cudaFree(d_answer);
    return 0;
}
