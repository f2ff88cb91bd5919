// One kernel, with fewer warps on each SM because of its blocks' size or their shared memory.
#include "../family.cuh"

constexpr int N = 4 * MI;

__host__ __device__ float smooth(float x) {
    for (int i = 0; i < 24; i++)
        x = fmaf(x, 0.9f, 0.2f);
    return x;
}

__global__ void smooth_all(const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N)
        out[i] = smooth(in[i]);
}

static Result run(int threads, int shared_bytes) {
    Array<float> in(random_values(N)), out(N);
    const int blocks = (N + threads - 1) / threads;
    double time =
        measure([&] { smooth_all<<<blocks, threads, shared_bytes>>>(in.device, out.device); });
    return {time, verify(out, [&](int i) { return smooth(in[i]); })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"threads-48", [] { return run(48, 0); }},
        {"threads-256", [] { return run(256, 0); }},
        {"threads-768", [] { return run(768, 0); }},
        {"threads-256-shared-48k", [] { return run(256, 48 * KI); }},
        {"threads-128-shared-48k", [] { return run(128, 48 * KI); }},
    };
    return run_family(argc, argv, variants);
}
