// Three element-wise steps as three kernels or as one, on arrays that fit in L2 and that do not.
#include "../family.cuh"

__global__ void scale(const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 3 * in[i];
}

__global__ void subtract(float *values, const float *bias) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] -= bias[i];
}

__global__ void clamp(float *values) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = fminf(values[i], 2);
}

__global__ void all_steps(const float *in, const float *bias, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = fminf(3 * in[i] - bias[i], 2);
}

static void separate(const float *in, const float *bias, float *out, int n) {
    scale<<<n / 512, 512>>>(in, out);
    subtract<<<n / 512, 512>>>(out, bias);
    clamp<<<n / 512, 512>>>(out);
}

static void fused(const float *in, const float *bias, float *out, int n) {
    all_steps<<<n / 512, 512>>>(in, bias, out);
}

static Result run(decltype(fused) steps, int n) {
    Array<float> in(random_values(n)), bias(random_values(n)), out(n);
    double time = measure([&] { steps(in.device, bias.device, out.device, n); });
    return {time, verify(out, [&](int i) { return fminf(3 * in[i] - bias[i], 2); })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"separate-small", [] { return run(separate, 3 * MI / 2); }},
        {"fused-small", [] { return run(fused, 3 * MI / 2); }},
        {"separate-large", [] { return run(separate, 10 * MI); }},
        {"fused-large", [] { return run(fused, 10 * MI); }},
    };
    return run_family(argc, argv, variants);
}
