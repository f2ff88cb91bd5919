// A small table in constant, global or shared memory, read at one index in a warp or at many.
#include "../family.cuh"

constexpr int N = 512 * KI, ENTRIES = 256, LOOKUPS = 32;

__constant__ float constant_table[ENTRIES];

__host__ __device__ float sum_entries(const float *table, int key) {
    float sum = 0;
    for (int i = 0; i < LOOKUPS; i++)
        sum += table[(key + 7 * i) % ENTRIES];
    return sum;
}

__global__ void from_constant(const float *, const int *keys, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = sum_entries(constant_table, keys[i]);
}

__global__ void from_global(const float *table, const int *keys, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = sum_entries(table, keys[i]);
}

__global__ void from_shared(const float *table, const int *keys, float *out) {
    __shared__ float copy[ENTRIES];
    copy[threadIdx.x] = table[threadIdx.x];
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = sum_entries(copy, keys[i]);
}

// Each run of `sharing` threads has one key.
static Result run(decltype(from_global) kernel, int sharing) {
    std::vector<int> drawn = random_values<int>(N, 0, ENTRIES);
    for (int i = 0; i < N; i++)
        drawn[i] = drawn[i - i % sharing];
    Array<int> keys(drawn);
    Array<float> table(random_values(ENTRIES)), out(N);
    CHECK(cudaMemcpyToSymbol(constant_table, &table[0], table.bytes()));
    double time =
        measure([&] { kernel<<<N / ENTRIES, ENTRIES>>>(table.device, keys.device, out.device); });
    return {time, verify(out, [&](int i) { return sum_entries(&table[0], keys[i]); })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"constant-uniform", [] { return run(from_constant, 32); }},
        {"constant-random", [] { return run(from_constant, 1); }},
        {"global-random", [] { return run(from_global, 1); }},
        {"shared-random", [] { return run(from_shared, 1); }},
    };
    return run_family(argc, argv, variants);
}
