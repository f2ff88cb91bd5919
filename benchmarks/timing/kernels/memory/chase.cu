// Following links, where each load needs the one before it.
#include "../family.cuh"

__global__ void follow(const int *next, int *ends, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int node = i;
    for (int step = 0; step < steps; step++)
        node = next[node];
    ends[i] = node;
}

static Result run(int nodes, int blocks, int threads, int steps) {
    const std::vector<int> order = random_order(nodes, nodes);
    std::vector<int> ring(nodes);
    for (int i = 0; i < nodes; i++)
        ring[order[i]] = order[(i + 1) % nodes];
    Array<int> next(ring), ends(blocks * threads);
    double time = measure([&] { follow<<<blocks, threads>>>(next.device, ends.device, steps); });
    auto expected = [&](int node) {
        for (int step = 0; step < steps; step++)
            node = next[node];
        return node;
    };
    return {time, verify(ends, expected)};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"one-thread-short-list", [] { return run(2 * KI, 1, 1, 4000); }},
        {"one-thread-long-list", [] { return run(2 * MI, 1, 1, 4000); }},
        {"one-warp", [] { return run(2 * MI, 1, 32, 1000); }},
        {"many-threads", [] { return run(2 * MI, 512, 128, 64); }},
        {"many-threads-longest-list", [] { return run(16 * MI, 512, 128, 64); }},
    };
    return run_family(argc, argv, variants);
}
