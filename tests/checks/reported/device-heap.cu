// Gives each of 256 threads a 64 KiB work area from the device heap.
// Finding: error bad-address the device heap's limit of 8388608 bytes
// Repair: cudaLimitMallocHeapSize
#include <stdio.h>

#define WORDS 16384

__global__ void work(int *out)
{
    int *area = new int[WORDS]; // FAULT
    area[0] = threadIdx.x;
    area[WORDS - 1] = 5;
    __syncthreads();
    out[threadIdx.x] = area[0] + area[WORDS - 1];
    delete[] area;
}

int main()
{
    int out[256] = {0}, *d_out;
#ifdef FIXED
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20);
#endif
    cudaMalloc(&d_out, sizeof out);
    work<<<1, 256>>>(d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    printf("last %d\n", out[255]);
    cudaFree(d_out);
    return 0;
}
