// A round trip to the device: from pageable or pinned memory, whole or in pieces, or with no copy.
#include "../family.cuh"

constexpr int N = 3 * MI / 2;

__global__ void square(const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] * in[i];
}

// With no pieces, the kernel reads and writes the host's memory itself.
static Result run(bool pinned, int pieces) {
    const std::vector<float> start = random_values(N);
    std::vector<float> pageable(N);
    float *host = pageable.data();
    if (pinned)
        CHECK(cudaMallocHost(&host, N * sizeof(float)));
    Array<float> in(N), out(N);
    auto round_trip = [&] {
        if (pieces == 0) {
            square<<<N / 256, 256>>>(host, host);
            return;
        }
        for (int first = 0; first < N; first += N / pieces)
            CHECK(cudaMemcpy(in.device + first, host + first, in.bytes() / pieces,
                             cudaMemcpyHostToDevice));
        square<<<N / 256, 256>>>(in.device, out.device);
        CHECK(cudaMemcpy(host, out.device, out.bytes(), cudaMemcpyDeviceToHost));
    };
    double time = measure([&] { std::copy(start.begin(), start.end(), host); }, round_trip);
    const std::vector<float> result(host, host + N);
    if (pinned)
        CHECK(cudaFreeHost(host));
    return {time, verify(result, [&](int i) { return start[i] * start[i]; })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"pageable", [] { return run(false, 1); }},
        {"pinned", [] { return run(true, 1); }},
        {"pinned-in-pieces", [] { return run(true, 128); }},
        {"zero-copy", [] { return run(true, 0); }},
    };
    return run_family(argc, argv, variants);
}
