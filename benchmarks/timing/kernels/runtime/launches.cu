// Many tiny steps: as launches, with a wait or a copy after each, as a graph, and as one kernel.
#include "../family.cuh"

constexpr int N = 8 * KI, STEPS = 100;

__global__ void decay(float *values, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int step = 0; step < steps; step++)
        values[i] *= 0.99f;
}

static void queued(float *values, cudaStream_t stream) {
    for (int step = 0; step < STEPS; step++)
        decay<<<N / 256, 256, 0, stream>>>(values, 1);
}

static void synchronised(float *values, cudaStream_t stream) {
    for (int step = 0; step < STEPS; step++) {
        decay<<<N / 256, 256, 0, stream>>>(values, 1);
        CHECK(cudaDeviceSynchronize());
    }
}

static void read_back(float *values, cudaStream_t stream) {
    for (int step = 0; step < STEPS; step++) {
        decay<<<N / 256, 256, 0, stream>>>(values, 1);
        float first;
        CHECK(cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost));
    }
}

static void one_kernel(float *values, cudaStream_t stream) {
    decay<<<N / 256, 256, 0, stream>>>(values, STEPS);
}

static cudaGraphExec_t capture(decltype(queued) steps, float *values) {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    steps(values, stream);
    CHECK(cudaStreamEndCapture(stream, &graph));
    CHECK(cudaGraphInstantiate(&executable, graph));
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaStreamDestroy(stream));
    return executable;
}

static Result run(decltype(queued) steps, bool as_graph) {
    Array<float> start(random_values(N)), values(N);
    auto prepare = [&] { values.copy_from(start); };
    double time;
    if (as_graph) {
        cudaGraphExec_t graph = capture(steps, values.device);
        time = measure(prepare, [&] { CHECK(cudaGraphLaunch(graph, 0)); });
        CHECK(cudaGraphExecDestroy(graph));
    } else {
        time = measure(prepare, [&] { steps(values.device, 0); });
    }
    return {time, verify(values, [&](int i) { return start[i] * pow(0.99, STEPS); })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"queued", [] { return run(queued, false); }},
        {"synchronised", [] { return run(synchronised, false); }},
        {"read-back", [] { return run(read_back, false); }},
        {"graph", [] { return run(queued, true); }},
        {"one-kernel", [] { return run(one_kernel, false); }},
    };
    return run_family(argc, argv, variants);
}
