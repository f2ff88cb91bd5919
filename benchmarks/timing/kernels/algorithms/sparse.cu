// A sparse matrix in compressed rows (CSR) times a vector, for three patterns of non-zeros.
#include "../family.cuh"

constexpr int ROWS = 128 * KI;

enum Pattern { BANDED, RANDOM, FEW_LONG_ROWS };

struct Matrix {
    const int *starts, *columns;
    const float *values;
};

__host__ __device__ float row_product(Matrix matrix, const float *x, int row, int first, int step) {
    float sum = 0;
    for (int k = matrix.starts[row] + first; k < matrix.starts[row + 1]; k += step)
        sum += matrix.values[k] * x[matrix.columns[k]];
    return sum;
}

__global__ void thread_per_row(Matrix matrix, const float *x, float *y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    y[row] = row_product(matrix, x, row, 0, 1);
}

__global__ void warp_per_row(Matrix matrix, const float *x, float *y) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    float sum = row_product(matrix, x, row, lane, 32);
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(ALL_LANES, sum, distance);
    if (lane == 0)
        y[row] = sum;
}

static Result run(decltype(thread_per_row) kernel, int threads_per_row, Pattern pattern) {
    std::vector<int> row_starts{0}, row_columns;
    for (int row = 0; row < ROWS; row++) {
        const int length = pattern != FEW_LONG_ROWS ? 27 : row % 1000 == 0 ? 4000 : 6;
        for (int k = 0; k < length; k++)
            row_columns.push_back(pattern == BANDED ? (row + k) % ROWS
                                                    : int(random_fraction() * ROWS));
        row_starts.push_back(row_columns.size());
    }
    Array<int> starts(row_starts), columns(row_columns);
    Array<float> values(random_values(columns.size)), x(random_values(ROWS)), y(ROWS);
    const Matrix on_device{starts.device, columns.device, values.device};
    const Matrix on_host{&starts[0], &columns[0], &values[0]};
    const int blocks = ROWS * threads_per_row / 256;
    double time = measure([&] { kernel<<<blocks, 256>>>(on_device, x.device, y.device); });
    return {time, verify(y, [&](int row) { return row_product(on_host, &x[0], row, 0, 1); })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"thread-banded", [] { return run(thread_per_row, 1, BANDED); }},
        {"thread-random", [] { return run(thread_per_row, 1, RANDOM); }},
        {"thread-long-rows", [] { return run(thread_per_row, 1, FEW_LONG_ROWS); }},
        {"warp-random", [] { return run(warp_per_row, 32, RANDOM); }},
        {"warp-long-rows", [] { return run(warp_per_row, 32, FEW_LONG_ROWS); }},
    };
    return run_family(argc, argv, variants);
}
