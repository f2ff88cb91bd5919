// Probes how deep calls go before the stack overflows. The fault is sticky, so each case has a
// process of its own.
#include <cstdio>
#include <initializer_list>
#include <sys/wait.h>
#include <unistd.h>

#include "resources.cuh"

template <int WORDS> __device__ __noinline__ int descend(volatile int *deepest, int depth, int last) {
    volatile int local[WORDS];
    local[depth % WORDS] = local[0] = depth;
    *deepest = local[0];
    __threadfence_system();
    const int below = depth == last ? 0 : descend<WORDS>(deepest, depth + 1, last);
    return below * 3 + local[depth % WORDS];
}

template <int WORDS> __device__ __noinline__ int leaf(volatile int *deepest) {
    volatile int local[WORDS];
    local[*deepest % WORDS] = local[0] = 1;
    return local[0];
}

template <int OWN, int WORDS> __global__ void recurse(volatile int *deepest, int last) {
    volatile int local[OWN];
    local[last % OWN] = 1;
    deepest[1] = descend<WORDS>(deepest, 1, last) + local[last % OWN];
}

__global__ void large_callee(volatile int *deepest, int) { *deepest = leaf<1000>(deepest); }

__global__ void large_callee_and_recursion(volatile int *deepest, int last) {
    deepest[1] = descend<1>(deepest, 1, last) + leaf<1000>(deepest);
}

__device__ int (*pointer)(volatile int *) = leaf<2000>;
__global__ void through_pointer(volatile int *deepest, int) { *deepest = pointer(deepest); }

typedef void (*Kernel)(volatile int *, int);

static size_t stack_limit() {
    size_t limit = 0;
    cudaDeviceGetLimit(&limit, cudaLimitStackSize);
    return limit;
}

static void probe(const char *name, Kernel kernel, int last, size_t limit = 0, Kernel first = 0) {
    fflush(stdout);
    if (fork() != 0) {
        wait(nullptr);
        return;
    }
    int *deepest;
    cudaMallocHost(&deepest, 8);
    *deepest = 0;
    if (limit)
        cudaDeviceSetLimit(cudaLimitStackSize, limit);
    if (first)
        first<<<1, 1>>>(deepest, 1);
    cudaFuncAttributes all;
    cudaFuncGetAttributes(&all, kernel);
    printf("%s: %zu local, limit %zu", name, all.localSizeBytes, stack_limit());
    kernel<<<1, 1>>>(deepest, last);
    const cudaError_t status = cudaDeviceSynchronize();
    printf(", %s, depth %d", cudaGetErrorName(status), *deepest);
    if (status == cudaSuccess)
        printf(", limit %zu", stack_limit());
    printf("\n");
    fflush(stdout);
    _exit(0);
}

int main() {
    const int ENDLESS = 1000000;
    probe("shallow", recurse<1, 1>, 5);
    probe("small frames", recurse<1, 1>, ENDLESS);
    probe("middling frames", recurse<1, 25>, ENDLESS);
    probe("large frames", recurse<1, 150>, ENDLESS);
    probe("one frame over the limit", recurse<1, 500>, 1);
    probe("a kernel with a frame", recurse<100, 1>, ENDLESS);
    probe("a kernel with a frame over the limit", recurse<1000, 1>, ENDLESS);
    for (size_t limit : {1, 200, 1100, 5000, 50000})
        probe("another limit", recurse<1, 1>, ENDLESS, limit);
    probe("no recursion", large_callee, 0);
    probe("after a kernel that needed more", recurse<1, 1>, ENDLESS, 0, large_callee);
    probe("a large callee beside recursion", large_callee_and_recursion, 2);
    probe("through a pointer", through_pointer, 0);
}
