// Work that depends on a key, with the keys in random order or sorted, so that a warp's agree.
#include "../family.cuh"

constexpr int N = 512 * KI;

__host__ __device__ float either_loop(float x, int key) {
    if (key % 2)
        for (int i = 0; i < 500; i++)
            x = fmaf(x, 0.999f, 0.001f);
    else
        for (int i = 0; i < 250; i++)
            x = fmaf(x * x, -0.5f, 1);
    return x;
}

// One key in 32 has a long loop.
__host__ __device__ float rare_loop(float x, int key) {
    int steps = key == 0 ? 2000 : 20;
    for (int i = 0; i < steps; i++)
        x = fmaf(x, 0.999f, 0.001f);
    return x;
}

template <float WORK(float, int)>
__global__ void apply(const float *in, const int *keys, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = WORK(in[i], keys[i]);
}

template <float WORK(float, int)> static Result run(bool sorted) {
    std::vector<int> drawn = random_values<int>(N, 0, 32);
    if (sorted)
        std::sort(drawn.begin(), drawn.end());
    Array<int> keys(drawn);
    Array<float> in(random_values(N)), out(N);
    double time =
        measure([&] { apply<WORK><<<N / 256, 256>>>(in.device, keys.device, out.device); });
    return {time, verify(out, [&](int i) { return WORK(in[i], keys[i]); })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"branch-random", [] { return run<either_loop>(false); }},
        {"branch-sorted", [] { return run<either_loop>(true); }},
        {"loop-random", [] { return run<rare_loop>(false); }},
        {"loop-sorted", [] { return run<rare_loop>(true); }},
    };
    return run_family(argc, argv, variants);
}
