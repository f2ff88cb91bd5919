// Counting values in global or shared memory, with few bins or many, and with even or skewed data.
#include "../family.cuh"

constexpr int N = 2 * MI;

__global__ void in_global(const int *values, int *counts, int) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        atomicAdd(&counts[values[i]], 1);
}

__global__ void in_shared(const int *values, int *counts, int bins) {
    extern __shared__ int block_counts[];
    for (int bin = threadIdx.x; bin < bins; bin += blockDim.x)
        block_counts[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        atomicAdd(&block_counts[values[i]], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < bins; bin += blockDim.x)
        atomicAdd(&counts[bin], block_counts[bin]);
}

// A fraction `skew` of the values fall in one bin.
static Result run(decltype(in_global) kernel, int bins, double skew, int blocks) {
    std::vector<int> drawn = random_values<int>(N, 0, bins), expected(bins);
    for (int &value : drawn) {
        if (random_fraction() < skew)
            value = bins / 2;
        expected[value]++;
    }
    Array<int> values(drawn), counts(bins);
    const size_t shared_bytes = kernel == in_shared ? counts.bytes() : 0;
    double time =
        measure([&] { counts.clear(); },
                [&] { kernel<<<blocks, 256, shared_bytes>>>(values.device, counts.device, bins); });
    return {time, verify(counts, [&](int bin) { return expected[bin]; })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"global-100", [] { return run(in_global, 100, 0, 512); }},
        {"global-4096", [] { return run(in_global, 4096, 0, 512); }},
        {"global-4096-skewed", [] { return run(in_global, 4096, 0.5, 512); }},
        {"shared-4096", [] { return run(in_shared, 4096, 0, 512); }},
        {"shared-4096-skewed", [] { return run(in_shared, 4096, 0.5, 512); }},
        {"shared-4096-many-blocks", [] { return run(in_shared, 4096, 0, 8192); }},
    };
    return run_family(argc, argv, variants);
}
