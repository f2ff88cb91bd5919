// Sorting each run of 512 keys.
#include "../family.cuh"

constexpr int N = 256 * KI, RUN = 512;

__device__ void order(int &low, int &high) {
    int a = low, b = high;
    if (a > b) {
        low = b;
        high = a;
    }
}

// One comparison of the bitonic network, made by the lower of its two threads.
__device__ void bitonic_compare(int *keys, int size, int distance) {
    int i = threadIdx.x, partner = i ^ distance;
    if (partner < i)
        return;
    if (i & size)
        order(keys[partner], keys[i]);
    else
        order(keys[i], keys[partner]);
}

__global__ void bitonic_step(int *keys, int size, int distance) {
    bitonic_compare(&keys[blockIdx.x * RUN], size, distance);
}

__global__ void bitonic_in_shared(int *keys) {
    __shared__ int run[RUN];
    run[threadIdx.x] = keys[blockIdx.x * RUN + threadIdx.x];
    __syncthreads();
    for (int size = 2; size <= RUN; size *= 2)
        for (int distance = size / 2; distance > 0; distance /= 2) {
            bitonic_compare(run, size, distance);
            __syncthreads();
        }
    keys[blockIdx.x * RUN + threadIdx.x] = run[threadIdx.x];
}

__global__ void odd_even(int *keys) {
    __shared__ int run[RUN];
    int i = threadIdx.x;
    run[i] = keys[blockIdx.x * RUN + i];
    __syncthreads();
    for (int phase = 0; phase < RUN; phase++) {
        if (i % 2 == phase % 2 && i + 1 < RUN)
            order(run[i], run[i + 1]);
        __syncthreads();
    }
    keys[blockIdx.x * RUN + i] = run[i];
}

// A key's place is the number of keys that come before it.
__global__ void by_rank(int *keys) {
    __shared__ int run[RUN];
    int i = threadIdx.x, key = keys[blockIdx.x * RUN + i], rank = 0;
    run[i] = key;
    __syncthreads();
    for (int k = 0; k < RUN; k++)
        rank += run[k] < key || (run[k] == key && k < i);
    keys[blockIdx.x * RUN + rank] = key;
}

static void bitonic_by_launches(int *keys) {
    for (int size = 2; size <= RUN; size *= 2)
        for (int distance = size / 2; distance > 0; distance /= 2)
            bitonic_step<<<N / RUN, RUN>>>(keys, size, distance);
}

template <void KERNEL(int *)> static void launch(int *keys) {
    KERNEL<<<N / RUN, RUN>>>(keys);
}

static Result run(void (*sort)(int *)) {
    Array<int> unsorted(random_values<int>(N, 1, 1e6)), keys(N);
    double time = measure([&] { keys.copy_from(unsorted); }, [&] { sort(keys.device); });
    std::vector<int> sorted = unsorted.initial;
    for (auto first = sorted.begin(); first != sorted.end(); first += RUN)
        std::sort(first, first + RUN);
    return {time, verify(keys, [&](int i) { return sorted[i]; })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"bitonic-launches", [] { return run(bitonic_by_launches); }},
        {"bitonic-shared", [] { return run(launch<bitonic_in_shared>); }},
        {"odd-even", [] { return run(launch<odd_even>); }},
        {"rank", [] { return run(launch<by_rank>); }},
    };
    return run_family(argc, argv, variants);
}
