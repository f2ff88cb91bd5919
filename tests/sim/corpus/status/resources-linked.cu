// nvcc: -rdc=true
// Probes a kernel whose callee needs the registers, launched by the host and by another kernel.
#include <cstdio>
#include <initializer_list>

#include "resources.cuh"

__device__ __noinline__ void mix(unsigned *data, int rounds) { MIX(LIVE96) }

__global__ void child(unsigned *data, int rounds) { mix(data, rounds); }
__global__ void __launch_bounds__(64) bounded() {}

__global__ void parent(unsigned *data, int threads) {
    child<<<1, threads>>>(data, 1);
    const cudaError_t status = cudaGetLastError();
    bounded<<<1, threads>>>();
    printf("from a kernel: %d (%s), bounded %d\n", status, cudaGetErrorString(status),
           cudaGetLastError());
}

int main() {
    unsigned *data;
    cudaMalloc(&data, 4096);
    cudaMemset(data, 0, 4096);
    cudaFuncAttributes all;
    cudaFuncGetAttributes(&all, child);
    printf("%d registers, %d threads, %zu local\n", all.numRegs, all.maxThreadsPerBlock,
           all.localSizeBytes);
    for (int threads : {64, all.maxThreadsPerBlock, all.maxThreadsPerBlock + 1}) {
        child<<<1, threads>>>(data, 1);
        printf("%d threads: %d\n", threads, cudaGetLastError());
        parent<<<1, 1>>>(data, threads);
        printf("then %d\n", cudaDeviceSynchronize());
    }
}
