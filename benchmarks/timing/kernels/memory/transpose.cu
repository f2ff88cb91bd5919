// The transpose of a matrix that is not square, with one element for each thread.
#include "../family.cuh"

constexpr int ROWS = 2560, COLUMNS = 3584;

__global__ void scattered_writes(const float *in, float *out) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    out[column * ROWS + row] = in[row * COLUMNS + column];
}

__global__ void scattered_reads(const float *in, float *out) {
    int column = blockIdx.x * blockDim.x + threadIdx.y;
    int row = blockIdx.y * blockDim.y + threadIdx.x;
    out[column * ROWS + row] = in[row * COLUMNS + column];
}

template <int TILE, int PADDING> __global__ void tiled(const float *in, float *out) {
    __shared__ float tile[TILE][TILE + PADDING];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    tile[y][x] = in[(top + y) * COLUMNS + left + x];
    __syncthreads();
    out[(left + y) * ROWS + top + x] = tile[x][y];
}

static Result run(decltype(scattered_writes) kernel, int tile) {
    Array<float> in(random_values(ROWS * COLUMNS)), out(ROWS * COLUMNS);
    const dim3 grid(COLUMNS / tile, ROWS / tile), block(tile, tile);
    double time = measure([&] { kernel<<<grid, block>>>(in.device, out.device); });
    return {time, verify(out, [&](int i) { return in[i % ROWS * COLUMNS + i / ROWS]; })};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"scattered-writes", [] { return run(scattered_writes, 32); }},
        {"scattered-reads", [] { return run(scattered_reads, 32); }},
        {"tiled", [] { return run(tiled<32, 0>, 32); }},
        {"padded", [] { return run(tiled<32, 1>, 32); }},
        {"padded-16", [] { return run(tiled<16, 1>, 16); }},
    };
    return run_family(argc, argv, variants);
}
