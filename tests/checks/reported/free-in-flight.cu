// Fills a scratch buffer on one stream, and sums it on another.
// Finding: error use-after-free which uses it in another stream
// Repair: cudaStreamWaitEvent
#include <stdio.h>

__global__ void fill(int *scratch) { scratch[threadIdx.x] = threadIdx.x; }
__global__ void gather(const int *scratch, int *sum) { atomicAdd(sum, scratch[threadIdx.x]); }

int main()
{
    int *scratch, *d_sum, sum;
    cudaStream_t maker, user;
    cudaStreamCreate(&maker);
    cudaStreamCreate(&user);
    cudaMalloc(&d_sum, sizeof sum);
    cudaMemset(d_sum, 0, sizeof sum);
    cudaMallocAsync(&scratch, 256 * sizeof(int), maker);
    fill<<<1, 256, 0, maker>>>(scratch);
    cudaStreamSynchronize(maker);
    gather<<<1, 256, 0, user>>>(scratch, d_sum);
#ifdef FIXED
    cudaFreeAsync(scratch, user);
#else
    cudaFreeAsync(scratch, maker); // FAULT
#endif
    cudaStreamSynchronize(user);
    cudaMemcpy(&sum, d_sum, sizeof sum, cudaMemcpyDeviceToHost);
    printf("sum %d\n", sum);
    cudaStreamDestroy(maker);
    cudaStreamDestroy(user);
    cudaFree(d_sum);
    return 0;
}
