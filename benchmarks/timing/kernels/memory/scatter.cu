// Writing and adding through an array of indices.
#include "../family.cuh"

constexpr int N = 4 * MI;

__global__ void scatter(const float *in, const int *indices, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[indices[i]] = in[i];
}

__global__ void scatter_add(const float *in, const int *indices, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&out[indices[i]], in[i]);
}

// `sharing` consecutive indices, before the shuffle, name one element of the output.
static Result run(decltype(scatter) kernel, int window, int sharing) {
    std::vector<int> order = random_order(N, window);
    for (int &index : order)
        index /= sharing;
    Array<int> indices(order);
    Array<float> in(random_values(N)), out(N / sharing);
    double time = measure([&] { out.clear(); },
                          [&] { kernel<<<N / 256, 256>>>(in.device, indices.device, out.device); });
    std::vector<double> sums(out.size);
    for (int i = 0; i < N; i++)
        sums[indices[i]] += in[i];
    return {time, verify(out, [&](int i) { return sums[i]; })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"store-ordered", [] { return run(scatter, 1, 1); }},
        {"store-random", [] { return run(scatter, N, 1); }},
        {"add-random", [] { return run(scatter_add, N, 1); }},
        {"add-segments", [] { return run(scatter_add, 1, 64); }},
        {"add-random-segments", [] { return run(scatter_add, N, 64); }},
    };
    return run_family(argc, argv, variants);
}
