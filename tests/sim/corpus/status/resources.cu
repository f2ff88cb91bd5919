// nvcc: -lcuda
// Probes the attributes, occupancy and launches of kernels that differ in registers, barriers,
// shared memory and local memory.
#include <cstdio>
#include <cuda.h>
#include <initializer_list>

#include "resources.cuh"

__constant__ int table[100];

__global__ void tiny(unsigned *data, int) { *data = table[1]; }
__global__ void live24(unsigned *data, int rounds) { MIX(LIVE24) }
__global__ void live48(unsigned *data, int rounds) { MIX(LIVE48) }
__global__ void live72(unsigned *data, int rounds) { MIX(LIVE72) }
__global__ void live96(unsigned *data, int rounds) { MIX(LIVE96) }
__global__ void __launch_bounds__(1024) spilled(unsigned *data, int rounds) { MIX(LIVE96) }
__global__ void __launch_bounds__(100) bounded(unsigned *data, int rounds) { MIX(LIVE72) }
__global__ void barriers(unsigned *, int) { asm volatile("bar.sync 6;"); }

__global__ void tile(unsigned *data, int index) {
    __shared__ volatile unsigned shared[2501];
    shared[threadIdx.x] = index;
    __syncthreads();
    if (threadIdx.x == 0)
        *data = shared[0];
}

__global__ void array(unsigned *data, int index) {
    volatile unsigned local[50];
    local[index] = 1;
    *data = local[index];
}

typedef void (*Kernel)(unsigned *, int);
static unsigned *data;
static int one = 1;
static void *arguments[] = {&data, &one};

static void show(const char *what, int status) {
    cudaGetLastError();
    printf(" %s %d", what, status);
}

static CUfunction handle_of(Kernel kernel) {
    CUfunction handle;
    cudaGetFuncBySymbol(&handle, (void *)kernel);
    return handle;
}

static void show_occupancy(Kernel kernel, int threads, size_t shared) {
    int blocks = -1, by_driver = -1;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared);
    cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&by_driver, handle_of(kernel), threads,
                                                         shared, 0);
    printf(blocks == by_driver ? " %d" : " %d/%d", blocks, by_driver);
}

static void show_by_shared(const char *what, Kernel kernel) {
    printf("  by shared bytes, %s:", what);
    for (size_t shared : {0, 1, 6272, 6273, 10000, 20000, 39000, 49152, 49153, 100000})
        show_occupancy(kernel, 32, shared);
    printf("\n  shared bytes left:");
    for (int blocks : {0, 1, 2, 5, 7, 16, 32, 33}) {
        size_t left = 1, by_driver = 1;
        const int status = cudaOccupancyAvailableDynamicSMemPerBlock(&left, kernel, blocks, 64);
        cuOccupancyAvailableDynamicSMemPerBlock(&by_driver, handle_of(kernel), blocks, 64);
        printf(status ? " error" : left == by_driver ? " %zu" : " %zu/%zu", left, by_driver);
        if (status)
            show("status", status);
    }
    printf("\n");
}

static void describe(const char *name, Kernel kernel) {
    cudaFuncAttributes all;
    cudaFuncGetAttributes(&all, kernel);
    printf("%s: %d registers, %d threads, %zu local, %zu shared, %zu constant\n  driver:", name,
           all.numRegs, all.maxThreadsPerBlock, all.localSizeBytes, all.sharedSizeBytes,
           all.constSizeBytes);
    for (int attribute = 0; attribute < 16; attribute++) {
        int value = -2;
        cuFuncGetAttribute(&value, (CUfunction_attribute)attribute, handle_of(kernel));
        printf(" %d", value);
    }
    printf("\n  by threads:");
    for (int threads : {1, 32, 33, 96, 100, 128, 160, 256, 288, 384, 512, 640, 768, 1024, 1025})
        show_occupancy(kernel, threads, 0);
    int grid = 0, block = 0;
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, kernel);
    printf("\n  best: %d x %d", grid, block);
    cuOccupancyMaxPotentialBlockSizeWithFlags(&grid, &block, handle_of(kernel), 0, 9000, 500, 0);
    printf(", %d x %d\n  launches:", grid, block);
    for (int threads : {all.maxThreadsPerBlock, all.maxThreadsPerBlock + 1, 1024}) {
        kernel<<<1, threads>>>(data, 1);
        printf(" %d", cudaGetLastError());
    }
    printf(" then %d\n", cudaDeviceSynchronize());
}

static void launch_in_graphs(Kernel kernel, unsigned threads, unsigned shared) {
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t executable;
    const cudaKernelNodeParams launch = {(void *)kernel, 1, threads, shared, arguments};
    cudaGraphCreate(&graph, 0);
    show("node", cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch));
    show("instantiate", cudaGraphInstantiate(&executable, graph, 0));
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    show("captured", cudaLaunchKernel((void *)kernel, 1, threads, arguments, shared, stream));
    show("end", cudaStreamEndCapture(stream, &graph));
}

static void launch_every_way(const char *name, Kernel kernel, unsigned threads, unsigned shared) {
    printf("%s:", name);
    show("runtime", cudaLaunchKernel((void *)kernel, 1, threads, arguments, shared));
    show("driver", cuLaunchKernel(handle_of(kernel), 1, 1, 1, threads, 1, 1, shared, 0, arguments, 0));
    show("cooperative", cudaLaunchCooperativeKernel((void *)kernel, 1, threads, arguments, shared));
    show("driver's", cuLaunchCooperativeKernel(handle_of(kernel), 1, 1, 1, threads, 1, 1, shared, 0,
                                               arguments));
    launch_in_graphs(kernel, threads, shared);
    show("then", cudaDeviceSynchronize());
    printf("\n");
}

int main() {
    cudaMalloc(&data, 4096);
    cudaMemset(data, 0, 4096);
#define DESCRIBE(kernel) describe(#kernel, kernel)
    DESCRIBE(tiny), DESCRIBE(live24), DESCRIBE(live48), DESCRIBE(live72), DESCRIBE(live96);
    DESCRIBE(spilled), DESCRIBE(bounded), DESCRIBE(barriers), DESCRIBE(array), DESCRIBE(tile);

    launch_every_way("too many registers", live96, 1024, 0);
    launch_every_way("and too much shared memory", live96, 1024, 60000);
    launch_every_way("and beyond its bounds", bounded, 1024, 0);
    launch_every_way("beyond its bounds", bounded, 128, 0);
    int blocks = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, live96, 64, 0);
    show("cooperative, one block too many",
         cudaLaunchCooperativeKernel((void *)live96, 132 * blocks + 1, 64, arguments));
    printf("\n");

    show_by_shared("tile", tile);
    show_by_shared("live96", live96);
    show_by_shared("tiny", tiny);
    cudaFuncSetAttribute(tiny, cudaFuncAttributeMaxDynamicSharedMemorySize, 200000);
    show_by_shared("with more allowed", tiny);
    for (int percent : {0, 1, 10, 25, 44, 50, 75, 100, -1}) {
        cudaFuncAttributes all;
        cudaFuncSetAttribute(tiny, cudaFuncAttributePreferredSharedMemoryCarveout, percent);
        cudaFuncGetAttributes(&all, tiny);
        printf("carve-out %d\n", all.preferredShmemCarveout);
        show_by_shared("tiny", tiny);
    }
    for (cudaFuncCache cache : {cudaFuncCachePreferShared, cudaFuncCachePreferL1,
                                cudaFuncCachePreferEqual, cudaFuncCachePreferNone}) {
        cudaFuncSetCacheConfig(tiny, cache);
        printf("cache preference %d\n", cache);
        show_by_shared("tiny", tiny);
    }
    cudaDeviceSetCacheConfig(cudaFuncCachePreferL1);
    show_by_shared("the device preferring L1", tiny);
    cudaDeviceSetCacheConfig(cudaFuncCachePreferNone);
    cudaFuncSetAttribute(barriers, cudaFuncAttributePreferredSharedMemoryCarveout, 0);
    show_by_shared("barriers, with no carve-out", barriers);
    show("cooperative", cudaLaunchCooperativeKernel((void *)barriers, 132 * 2, 32, arguments, 5000));
    printf(" then %d\n", cudaDeviceSynchronize());
}
