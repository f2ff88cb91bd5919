// A matrix times a vector, with a thread, a warp or a block for each row.
#include "../family.cuh"

constexpr int ROWS = 6144, COLUMNS = 2560;

template <bool BY_COLUMNS>
__host__ __device__ float row_product(const float *matrix, const float *x, int row) {
    float sum = 0;
    for (int k = 0; k < COLUMNS; k++)
        sum += matrix[BY_COLUMNS ? k * ROWS + row : row * COLUMNS + k] * x[k];
    return sum;
}

template <bool BY_COLUMNS>
__global__ void thread_per_row(const float *matrix, const float *x, float *y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    y[row] = row_product<BY_COLUMNS>(matrix, x, row);
}

__global__ void warp_per_row(const float *matrix, const float *x, float *y) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    float sum = 0;
    for (int k = lane; k < COLUMNS; k += 32)
        sum += matrix[row * COLUMNS + k] * x[k];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(ALL_LANES, sum, distance);
    if (lane == 0)
        y[row] = sum;
}

__global__ void block_per_row(const float *matrix, const float *x, float *y) {
    __shared__ float total;
    if (threadIdx.x == 0)
        total = 0;
    __syncthreads();
    float sum = 0;
    for (int k = threadIdx.x; k < COLUMNS; k += blockDim.x)
        sum += matrix[blockIdx.x * COLUMNS + k] * x[k];
    atomicAdd(&total, sum);
    __syncthreads();
    if (threadIdx.x == 0)
        y[blockIdx.x] = total;
}

template <bool BY_COLUMNS = false>
static Result run(decltype(warp_per_row) kernel, int threads_per_row) {
    Array<float> matrix(random_values(ROWS * COLUMNS)), x(random_values(COLUMNS)), y(ROWS);
    const int blocks = ROWS * threads_per_row / 128;
    double time = measure([&] { kernel<<<blocks, 128>>>(matrix.device, x.device, y.device); });
    return {time,
            verify(y, [&](int row) { return row_product<BY_COLUMNS>(&matrix[0], &x[0], row); })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"thread-per-row", [] { return run(thread_per_row<false>, 1); }},
        {"thread-per-row-column-major", [] { return run<true>(thread_per_row<true>, 1); }},
        {"warp-per-row", [] { return run(warp_per_row, 32); }},
        {"block-per-row", [] { return run(block_per_row, 128); }},
    };
    return run_family(argc, argv, variants);
}
