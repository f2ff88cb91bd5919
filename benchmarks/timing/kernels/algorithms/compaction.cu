// Keeping the values under a limit, in any order. An atomic's result gives each its place.
#include "../family.cuh"

constexpr int N = 4 * MI;

__global__ void global_counter(const int *in, int *out, int *count, int limit) {
    int value = in[blockIdx.x * blockDim.x + threadIdx.x];
    if (value < limit)
        out[atomicAdd(count, 1)] = value;
}

__global__ void block_counter(const int *in, int *out, int *count, int limit) {
    __shared__ int kept, first;
    if (threadIdx.x == 0)
        kept = 0;
    __syncthreads();
    int value = in[blockIdx.x * blockDim.x + threadIdx.x];
    int place = value < limit ? atomicAdd(&kept, 1) : 0;
    __syncthreads();
    if (threadIdx.x == 0)
        first = atomicAdd(count, kept);
    __syncthreads();
    if (value < limit)
        out[first + place] = value;
}

static Result run(decltype(global_counter) kernel, int kept_in_thousand) {
    Array<int> in(random_values<int>(N, 1, 1001)), out(N), count(1);
    const int limit = 1 + kept_in_thousand;
    double time =
        measure([&] { count.clear(); },
                [&] { kernel<<<N / 256, 256>>>(in.device, out.device, count.device, limit); });

    // Sums of the kept values by their last two digits do not depend on the order.
    std::vector<int> sums(100), expected(100);
    const std::vector<int> kept = out.download();
    for (int i = 0, n = count.download()[0]; i < n; i++)
        sums.at(kept.at(i) % 100) += kept[i];
    for (int value : in.initial)
        if (value < limit)
            expected[value % 100] += value;
    return {time, verify(sums, [&](int i) { return expected[i]; })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"global-few", [] { return run(global_counter, 5); }},
        {"global-half", [] { return run(global_counter, 500); }},
        {"block-few", [] { return run(block_counter, 5); }},
        {"block-half", [] { return run(block_counter, 500); }},
    };
    return run_family(argc, argv, variants);
}
