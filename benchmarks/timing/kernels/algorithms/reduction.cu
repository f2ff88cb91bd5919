// The sum of an array of integers, from an atomic for each element to shuffles.
#include "../family.cuh"

constexpr int N = 6 * MI, THREADS = 512;

__global__ void atomic_each(const int *in, int *total) {
    atomicAdd(total, in[blockIdx.x * blockDim.x + threadIdx.x]);
}

__global__ void divergent_tree(const int *in, int *total) {
    __shared__ int sums[THREADS];
    int thread = threadIdx.x;
    sums[thread] = in[blockIdx.x * blockDim.x + thread];
    for (int distance = 1; distance < blockDim.x; distance *= 2) {
        __syncthreads();
        if (thread % (2 * distance) == 0)
            sums[thread] += sums[thread + distance];
    }
    if (thread == 0)
        atomicAdd(total, sums[0]);
}

__global__ void conflicting_tree(const int *in, int *total) {
    __shared__ int sums[THREADS];
    sums[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
    for (int distance = 1; distance < blockDim.x; distance *= 2) {
        __syncthreads();
        int i = 2 * distance * threadIdx.x;
        if (i < blockDim.x)
            sums[i] += sums[i + distance];
    }
    if (threadIdx.x == 0)
        atomicAdd(total, sums[0]);
}

// This and `shuffles` take any number of blocks.
__global__ void sequential_tree(const int *in, int *total) {
    __shared__ int sums[THREADS];
    int thread = threadIdx.x, sum = 0;
    for (int i = blockIdx.x * blockDim.x + thread; i < N; i += gridDim.x * blockDim.x)
        sum += in[i];
    sums[thread] = sum;
    for (int distance = blockDim.x / 2; distance > 0; distance /= 2) {
        __syncthreads();
        if (thread < distance)
            sums[thread] += sums[thread + distance];
    }
    if (thread == 0)
        atomicAdd(total, sums[0]);
}

__global__ void shuffles(const int *in, int *total) {
    int sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        sum += in[i];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(ALL_LANES, sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, sum);
}

static Result run(decltype(atomic_each) kernel, int each) {
    Array<int> in(random_values<int>(N, 1, 100)), total(1);
    double time =
        measure([&] { total.clear(); },
                [&] { kernel<<<N / THREADS / each, THREADS>>>(in.device, total.device); });
    return {time, verify(total, [&](int) { return std::accumulate(&in[0], &in[0] + N, 0); })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"atomic", [] { return run(atomic_each, 1); }},
        {"divergent", [] { return run(divergent_tree, 1); }},
        {"conflicting", [] { return run(conflicting_tree, 1); }},
        {"sequential", [] { return run(sequential_tree, 1); }},
        {"sequential-16-each", [] { return run(sequential_tree, 16); }},
        {"shuffles-16-each", [] { return run(shuffles, 16); }},
    };
    return run_family(argc, argv, variants);
}
