// A long polynomial at many points. Independent chains in a thread hide latency, as more warps do.
#include "../family.cuh"

constexpr int N = 64 * KI, DEGREE = 4096;

template <int CHAINS, int UNROLL> __global__ void evaluate(const float *points, float *out) {
    int threads = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += threads * CHAINS) {
        float x[CHAINS], sum[CHAINS];
        for (int chain = 0; chain < CHAINS; chain++) {
            x[chain] = points[i + chain * threads];
            sum[chain] = 0;
        }
#pragma unroll UNROLL
        for (int k = 0; k < DEGREE; k++)
            for (int chain = 0; chain < CHAINS; chain++)
                sum[chain] = sum[chain] * x[chain] + 1;
        for (int chain = 0; chain < CHAINS; chain++)
            out[i + chain * threads] = sum[chain];
    }
}

static Result run(void (*kernel)(const float *, float *), int threads) {
    Array<float> points(random_values(N, 0.5, 0.9)), out(N);
    double time = measure([&] { kernel<<<128, threads>>>(points.device, out.device); });
    return {time, verify(out, [&](int i) { return 1 / (1 - points[i]); })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"one-chain", [] { return run(evaluate<1, 32>, 64); }},
        {"one-chain-not-unrolled", [] { return run(evaluate<1, 1>, 64); }},
        {"four-chains", [] { return run(evaluate<4, 32>, 64); }},
        {"one-chain-more-warps", [] { return run(evaluate<1, 32>, 512); }},
    };
    return run_family(argc, argv, variants);
}
