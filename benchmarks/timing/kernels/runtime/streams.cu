// Pieces of work in one stream or in several, so that copies and small kernels can overlap.
#include "../family.cuh"

constexpr int PIECES = 8;

__host__ __device__ float relax(float x, int steps) {
    for (int step = 0; step < steps; step++)
        x = fmaf(x, 0.9999f, 0.0002f);
    return x;
}

__global__ void relax_all(const float *in, float *out, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = relax(in[i], steps);
}

static Result run(int stream_count, int piece, int steps, bool with_copies) {
    Array<float> in(random_values(PIECES * piece)), out(PIECES * piece);
    float *host_in, *host_out;
    CHECK(cudaMallocHost(&host_in, in.bytes()));
    CHECK(cudaMallocHost(&host_out, out.bytes()));
    std::copy(in.initial.begin(), in.initial.end(), host_in);
    // The timer's events are in the default stream, which waits for these streams, as they do for
    // it.
    std::vector<cudaStream_t> streams(stream_count);
    for (cudaStream_t &stream : streams)
        CHECK(cudaStreamCreate(&stream));

    double time = measure([&] {
        for (int i = 0; i < PIECES; i++) {
            cudaStream_t stream = streams[i % stream_count];
            const size_t first = i * piece, bytes = piece * sizeof(float);
            if (with_copies)
                CHECK(cudaMemcpyAsync(in.device + first, host_in + first, bytes,
                                      cudaMemcpyHostToDevice, stream));
            relax_all<<<piece / 256, 256, 0, stream>>>(in.device + first, out.device + first,
                                                       steps);
            if (with_copies)
                CHECK(cudaMemcpyAsync(host_out + first, out.device + first, bytes,
                                      cudaMemcpyDeviceToHost, stream));
        }
    });

    const std::vector<float> result =
        with_copies ? std::vector<float>(host_out, host_out + out.size) : out.download();
    for (cudaStream_t stream : streams)
        CHECK(cudaStreamDestroy(stream));
    CHECK(cudaFreeHost(host_in));
    CHECK(cudaFreeHost(host_out));
    return {time, verify(result, [&](int i) { return relax(in[i], steps); })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"pipeline-1-stream", [] { return run(1, 512 * KI, 400, true); }},
        {"pipeline-4-streams", [] { return run(4, 512 * KI, 400, true); }},
        {"kernels-1-stream", [] { return run(1, 2 * KI, 20000, false); }},
        {"kernels-8-streams", [] { return run(8, 2 * KI, 20000, false); }},
    };
    return run_family(argc, argv, variants);
}
