// Sums of series whose terms need the mathematical library, or its fast intrinsics.
#include "../family.cuh"

constexpr int N = 512 * KI, TERMS = 32;

enum Term { WAVE, FAST_WAVE, DOUBLE_WAVE, POWER, ROOT, FAST_ROOT };

template <Term TERM> __device__ float term(float x) {
    switch (TERM) {
    case WAVE:
        return expf(-x) * cosf(x);
    case FAST_WAVE:
        return __expf(-x) * __cosf(x);
    case DOUBLE_WAVE:
        return exp(-double(x)) * cos(double(x));
    case POWER:
        return powf(x, -0.5f);
    case ROOT:
        return 1 / sqrtf(x);
    case FAST_ROOT:
        break;
    }
    return rsqrtf(x);
}

template <Term TERM> __global__ void series(const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 1; k <= TERMS; k++)
        sum += term<TERM>(k * in[i]);
    out[i] = sum;
}

static double wave(double x) {
    return exp(-x) * cos(x);
}

static double inverse_root(double x) {
    return 1 / sqrt(x);
}

static Result run(void (*kernel)(const float *, float *), double (*exact)(double)) {
    Array<float> in(random_values(N)), out(N);
    double time = measure([&] { kernel<<<N / 256, 256>>>(in.device, out.device); });
    auto expected = [&](int i) {
        double sum = 0;
        for (int k = 1; k <= TERMS; k++)
            sum += exact(k * in[i]);
        return sum;
    };
    return {time, verify(out, expected)};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"expf-cosf", [] { return run(series<WAVE>, wave); }},
        {"intrinsics", [] { return run(series<FAST_WAVE>, wave); }},
        {"exp-cos-double", [] { return run(series<DOUBLE_WAVE>, wave); }},
        {"powf", [] { return run(series<POWER>, inverse_root); }},
        {"divide-sqrtf", [] { return run(series<ROOT>, inverse_root); }},
        {"rsqrtf", [] { return run(series<FAST_ROOT>, inverse_root); }},
    };
    return run_family(argc, argv, variants);
}
