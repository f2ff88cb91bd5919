// Managed memory that the host has just written, that is prefetched, or that is on the device
// already.
#include "../family.cuh"

constexpr int N = 3 * MI / 2;
constexpr size_t BYTES = N * sizeof(float);

enum Plan { RESIDENT, FAULTED, PREFETCHED, READ_BY_HOST };

__global__ void negate(const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = -in[i];
}

static Result run(Plan plan) {
    const std::vector<float> start = random_values(N);
    std::vector<float> result(N);
    float *in, *out;
    CHECK(cudaMallocManaged(&in, BYTES));
    CHECK(cudaMallocManaged(&out, BYTES));
    std::copy(start.begin(), start.end(), in);
    auto prepare = [&] {
        if (plan == FAULTED || plan == PREFETCHED)
            std::copy(start.begin(), start.end(), in);
    };
    double time = measure(prepare, [&] {
        if (plan == PREFETCHED)
            CHECK(cudaMemPrefetchAsync(in, BYTES, {cudaMemLocationTypeDevice, 0}, 0));
        negate<<<N / 256, 256>>>(in, out);
        if (plan == READ_BY_HOST) {
            CHECK(cudaDeviceSynchronize());
            std::copy(out, out + N, result.begin());
        }
    });
    std::copy(out, out + N, result.begin());
    CHECK(cudaFree(in));
    CHECK(cudaFree(out));
    return {time, verify(result, [&](int i) { return -start[i]; })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"resident", [] { return run(RESIDENT); }},
        {"faulted", [] { return run(FAULTED); }},
        {"prefetched", [] { return run(PREFETCHED); }},
        {"read-by-host", [] { return run(READ_BY_HOST); }},
    };
    return run_family(argc, argv, variants);
}
