// The softmax of each row of a matrix, in three passes over the row.
#include "../family.cuh"

constexpr int ROWS = 4096, COLUMNS = 1024;

__global__ void thread_per_row(const float *in, float *out) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * COLUMNS;
    float largest = -INFINITY, sum = 0;
    for (int k = 0; k < COLUMNS; k++)
        largest = fmaxf(largest, in[first + k]);
    for (int k = 0; k < COLUMNS; k++)
        sum += expf(in[first + k] - largest);
    for (int k = 0; k < COLUMNS; k++)
        out[first + k] = expf(in[first + k] - largest) / sum;
}

__global__ void warp_per_row(const float *in, float *out) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * COLUMNS, lane = threadIdx.x % 32;
    float largest = -INFINITY, sum = 0;
    for (int k = lane; k < COLUMNS; k += 32)
        largest = fmaxf(largest, in[first + k]);
    for (int distance = 16; distance > 0; distance /= 2)
        largest = fmaxf(largest, __shfl_xor_sync(ALL_LANES, largest, distance));
    for (int k = lane; k < COLUMNS; k += 32)
        sum += expf(in[first + k] - largest);
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(ALL_LANES, sum, distance);
    for (int k = lane; k < COLUMNS; k += 32)
        out[first + k] = expf(in[first + k] - largest) / sum;
}

__global__ void block_per_row(const float *in, float *out) {
    __shared__ float largest[COLUMNS], sums[COLUMNS];
    int k = threadIdx.x;
    float value = in[blockIdx.x * COLUMNS + k];
    largest[k] = value;
    __syncthreads();
    for (int distance = COLUMNS / 2; distance > 0; distance /= 2) {
        if (k < distance)
            largest[k] = fmaxf(largest[k], largest[k + distance]);
        __syncthreads();
    }
    float weight = expf(value - largest[0]);
    sums[k] = weight;
    __syncthreads();
    for (int distance = COLUMNS / 2; distance > 0; distance /= 2) {
        if (k < distance)
            sums[k] += sums[k + distance];
        __syncthreads();
    }
    out[blockIdx.x * COLUMNS + k] = weight / sums[0];
}

static Result run(decltype(thread_per_row) kernel, int blocks, int threads) {
    Array<float> in(random_values(ROWS * COLUMNS, 1, 3)), out(ROWS * COLUMNS);
    double time = measure([&] { kernel<<<blocks, threads>>>(in.device, out.device); });
    auto expected = [&](int i) {
        double sum = 0;
        for (int k = 0; k < COLUMNS; k++)
            sum += exp(in[i - i % COLUMNS + k]);
        return exp(in[i]) / sum;
    };
    return {time, verify(out, expected, 1e-7)};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"thread-per-row", [] { return run(thread_per_row, ROWS / 64, 64); }},
        {"warp-per-row", [] { return run(warp_per_row, ROWS / 4, 128); }},
        {"block-per-row", [] { return run(block_per_row, ROWS, COLUMNS); }},
    };
    return run_family(argc, argv, variants);
}
