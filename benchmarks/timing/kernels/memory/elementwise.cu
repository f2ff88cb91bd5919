// The sum of two vectors: by size, and by how the elements are shared among threads.
#include "../family.cuh"

__global__ void add(const float *a, const float *b, float *sum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        sum[i] = a[i] + b[i];
}

__global__ void add_fours(const float *a, const float *b, float *sum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 4) {
        float4 x = reinterpret_cast<const float4 *>(a)[i];
        float4 y = reinterpret_cast<const float4 *>(b)[i];
        reinterpret_cast<float4 *>(sum)[i] = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
    }
}

__global__ void add_grid_stride(const float *a, const float *b, float *sum, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum[i] = a[i] + b[i];
}

// Each thread takes consecutive elements, as a thread on a CPU would.
__global__ void add_chunks(const float *a, const float *b, float *sum, int n) {
    int chunk = n / (gridDim.x * blockDim.x);
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
    for (int i = first; i < first + chunk; i++)
        sum[i] = a[i] + b[i];
}

static Result run(decltype(add) kernel, int n, int threads) {
    Array<float> a(random_values(n)), b(random_values(n)), sum(n);
    double time =
        measure([&] { kernel<<<threads / 256, 256>>>(a.device, b.device, sum.device, n); });
    return {time, verify(sum, [&](int i) { return a[i] + b[i]; })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"small", [] { return run(add, 16 * KI, 16 * KI); }},
        {"medium", [] { return run(add, MI, MI); }},
        {"large", [] { return run(add, 8 * MI, 8 * MI); }},
        {"large-float4", [] { return run(add_fours, 8 * MI, 2 * MI); }},
        {"large-grid-stride", [] { return run(add_grid_stride, 8 * MI, 256 * KI); }},
        {"large-chunks", [] { return run(add_chunks, 8 * MI, 256 * KI); }},
    };
    return run_family(argc, argv, variants);
}
