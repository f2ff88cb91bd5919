// Doubling elements of an array, with lanes that are not side by side in memory.
#include "../family.cuh"

constexpr int N = 2 * MI;

__global__ void read_strided(const float *in, float *out, int stride, int offset) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = 2 * in[i * stride + offset];
}

__global__ void write_strided(const float *in, float *out, int stride) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i * stride] = 2 * in[i];
}

static Result run_reads(int stride, int offset) {
    Array<float> in(random_values(N * stride + offset)), out(N);
    double time =
        measure([&] { read_strided<<<N / 256, 256>>>(in.device, out.device, stride, offset); });
    return {time, verify(out, [&](int i) { return 2 * in[i * stride + offset]; })};
}

static Result run_writes(int stride) {
    Array<float> in(random_values(N)), out(N * stride);
    out.clear();
    double time = measure([&] { write_strided<<<N / 256, 256>>>(in.device, out.device, stride); });
    return {time, verify(out, [&](int i) { return i % stride ? 0 : 2 * in[i / stride]; })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"read-misaligned", [] { return run_reads(1, 3); }},
        {"read-3", [] { return run_reads(3, 0); }},
        {"read-12", [] { return run_reads(12, 0); }},
        {"write-3", [] { return run_writes(3); }},
        {"write-12", [] { return run_writes(12); }},
    };
    return run_family(argc, argv, variants);
}
