// Each thread sums a window of a table in shared memory. The windows start `pitch` elements apart.
#include "../family.cuh"

constexpr int BLOCKS = 2048, THREADS = 128, TABLE = 2048, WINDOW = 256;

template <class T> __global__ void sum_windows(const T *in, T *sums, int pitch) {
    __shared__ T table[TABLE];
    for (int i = threadIdx.x; i < TABLE; i += blockDim.x)
        table[i] = in[i];
    __syncthreads();
    int first = threadIdx.x % 32 * pitch + blockIdx.x % 64;
    T sum = 0;
    for (int i = 0; i < WINDOW; i++)
        sum += table[first + i];
    sums[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

template <class T> static Result run(int pitch) {
    Array<T> in(random_values<T>(TABLE)), sums(BLOCKS * THREADS);
    double time = measure([&] { sum_windows<<<BLOCKS, THREADS>>>(in.device, sums.device, pitch); });
    auto expected = [&](int i) {
        const T *first = &in[i % 32 * pitch + i / THREADS % 64];
        return std::accumulate(first, first + WINDOW, 0.0);
    };
    return {time, verify(sums, expected)};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"broadcast", [] { return run<float>(0); }},
        {"pitch-2", [] { return run<float>(2); }},
        {"pitch-24", [] { return run<float>(24); }},
        {"pitch-32", [] { return run<float>(32); }},
        {"pitch-33", [] { return run<float>(33); }},
        {"double-pitch-1", [] { return run<double>(1); }},
    };
    return run_family(argc, argv, variants);
}
