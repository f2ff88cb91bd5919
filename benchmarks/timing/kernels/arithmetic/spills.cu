// Each thread keeps 48 values: in registers, partly spilled, or in local memory.
#include "../family.cuh"

constexpr int N = 128 * KI, VALUES = 48, ROUNDS = 24;

// With a `shift` that the compiler does not know, the array cannot be kept in registers.
__host__ __device__ inline float mix(float seed, int shift) {
    float values[VALUES];
    for (int i = 0; i < VALUES; i++)
        values[i] = seed * (i + 1);
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < VALUES; i++)
            values[i] = fmaf(values[(i + shift) % VALUES], 0.125f, values[i] * seed);
    float sum = 0;
    for (int i = 0; i < VALUES; i++)
        sum += values[i];
    return sum;
}

template <int REGISTERS>
__global__ void __maxnreg__(REGISTERS) fixed_shift(const float *in, float *out, int) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = mix(in[i], 7);
}

__global__ void variable_shift(const float *in, float *out, int shift) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = mix(in[i], shift);
}

static Result run(decltype(variable_shift) kernel) {
    Array<float> in(random_values(N)), out(N);
    double time = measure([&] { kernel<<<N / 128, 128>>>(in.device, out.device, 7); });
    return {time, verify(out, [&](int i) { return mix(in[i], 7); })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"registers-128", [] { return run(fixed_shift<128>); }},
        {"registers-48", [] { return run(fixed_shift<48>); }},
        {"registers-32", [] { return run(fixed_shift<32>); }},
        {"local-array", [] { return run(variable_shift); }},
    };
    return run_family(argc, argv, variants);
}
