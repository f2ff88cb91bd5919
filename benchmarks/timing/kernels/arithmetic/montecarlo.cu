// Estimating pi from random points: by where the generator's state and the count of hits are kept.
#include "../family.cuh"

constexpr int THREADS = 64 * KI, POINTS = 128, COUNTERS = THREADS / 256;

// Marsaglia's xorshift.
__host__ __device__ float draw(unsigned *state) {
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return (*state >> 8) * 0x1p-24f;
}

__host__ __device__ bool is_hit(unsigned *state) {
    float x = draw(state), y = draw(state);
    return fmaf(x, x, y * y) < 1;
}

__global__ void in_registers(unsigned *states, int *hits) {
    unsigned state = states[blockIdx.x * blockDim.x + threadIdx.x];
    int count = 0;
    for (int point = 0; point < POINTS; point++)
        count += is_hit(&state);
    atomicAdd(&hits[blockIdx.x], count);
}

__global__ void count_in_shared(unsigned *states, int *hits) {
    __shared__ int count;
    if (threadIdx.x == 0)
        count = 0;
    __syncthreads();
    unsigned state = states[blockIdx.x * blockDim.x + threadIdx.x];
    for (int point = 0; point < POINTS; point++)
        if (is_hit(&state))
            atomicAdd(&count, 1);
    __syncthreads();
    if (threadIdx.x == 0)
        hits[blockIdx.x] = count;
}

__global__ void count_in_global(unsigned *states, int *hits) {
    unsigned state = states[blockIdx.x * blockDim.x + threadIdx.x];
    for (int point = 0; point < POINTS; point++)
        if (is_hit(&state))
            atomicAdd(&hits[blockIdx.x], 1);
}

__global__ void all_in_global(unsigned *states, int *hits) {
    for (int point = 0; point < POINTS; point++)
        if (is_hit(&states[blockIdx.x * blockDim.x + threadIdx.x]))
            atomicAdd(&hits[blockIdx.x], 1);
}

static Result run(decltype(in_registers) kernel) {
    Array<unsigned> seeds(random_values<unsigned>(THREADS, 1, 4e9)), states(THREADS);
    Array<int> hits(COUNTERS);
    auto prepare = [&] {
        states.copy_from(seeds);
        hits.clear();
    };
    double time = measure(prepare, [&] { kernel<<<COUNTERS, 256>>>(states.device, hits.device); });
    auto expected = [&](int block) {
        int count = 0;
        for (int thread = 0; thread < 256; thread++) {
            unsigned state = seeds[block * 256 + thread];
            for (int point = 0; point < POINTS; point++)
                count += is_hit(&state);
        }
        return count;
    };
    return {time, verify(hits, expected)};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"registers", [] { return run(in_registers); }},
        {"count-in-shared", [] { return run(count_in_shared); }},
        {"count-in-global", [] { return run(count_in_global); }},
        {"all-in-global", [] { return run(all_in_global); }},
    };
    return run_family(argc, argv, variants);
}
