// Newton's iteration for a cube root's reciprocal, in three precisions, and with stray doubles.
#include "../family.cuh"

#include <cuda_fp16.h>

constexpr int N = MI, STEPS = 200;

// `Literal` is the type of the constants: 4.0 in place of 4.0f makes the arithmetic double.
template <class T, class Literal> __global__ void refine(const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    T a = in[i], x = 1;
    for (int step = 0; step < STEPS; step++)
        x = x * (Literal(4.0 / 3) - Literal(1.0 / 3) * a * x * x * x);
    out[i] = x;
}

static Result run(void (*kernel)(const float *, float *), double tolerance) {
    Array<float> in(random_values(N)), out(N);
    double time = measure([&] { kernel<<<N / 256, 256>>>(in.device, out.device); });
    return {time, verify(
                      out, [&](int i) { return 1 / cbrt(in[i]); }, tolerance)};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"half", [] { return run(refine<__half, __half>, 1e-2); }},
        {"float", [] { return run(refine<float, float>, 1e-5); }},
        {"double", [] { return run(refine<double, double>, 1e-5); }},
        {"float-with-double-literals", [] { return run(refine<float, double>, 1e-5); }},
    };
    return run_family(argc, argv, variants);
}
