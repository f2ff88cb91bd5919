// Reading through an array of indices, which are shuffled over ever longer distances.
#include "../family.cuh"

constexpr int N = 8 * MI;

__global__ void gather(const float *in, const int *indices, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[indices[i]];
}

static Result run(int window) {
    Array<float> in(random_values(N)), out(N);
    Array<int> indices(random_order(N, window));
    double time = measure([&] { gather<<<N / 256, 256>>>(in.device, indices.device, out.device); });
    return {time, verify(out, [&](int i) { return in[indices[i]]; })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"within-warp", [] { return run(32); }},
        {"within-1k", [] { return run(KI); }},
        {"within-256k", [] { return run(256 * KI); }},
        {"anywhere", [] { return run(N); }},
    };
    return run_family(argc, argv, variants);
}
