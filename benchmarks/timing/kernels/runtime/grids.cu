// The same work on grids that are too small to fill the card.
#include "../family.cuh"

constexpr int N = 512 * KI;

__global__ void hypotenuse(const float *a, const float *b, float *out) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x)
        out[i] = sqrtf(a[i] * a[i] + b[i] * b[i]);
}

static Result run(int blocks, int threads) {
    Array<float> a(random_values(N)), b(random_values(N)), out(N);
    double time = measure([&] { hypotenuse<<<blocks, threads>>>(a.device, b.device, out.device); });
    return {time, verify(out, [&](int i) { return hypot(a[i], b[i]); })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"1x128", [] { return run(1, 128); }},     {"1x1024", [] { return run(1, 1024); }},
        {"1024x1", [] { return run(1024, 1); }},   {"16x256", [] { return run(16, 256); }},
        {"512x256", [] { return run(512, 256); }},
    };
    return run_family(argc, argv, variants);
}
