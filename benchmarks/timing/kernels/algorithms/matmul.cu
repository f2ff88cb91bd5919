// The product of two square matrices, from an element for each thread to tensor cores.
#include "../family.cuh"

#include <cuda_fp16.h>
#include <mma.h>

constexpr int N = 640;

__global__ void direct(const float *a, const float *b, float *c, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

// The output may overlap the inputs, for all that the compiler knows, so every sum is stored.
__global__ void sum_in_memory(const float *a, const float *b, float *c, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    c[row * n + column] = 0;
    for (int k = 0; k < n; k++)
        c[row * n + column] += a[row * n + k] * b[k * n + column];
}

// Each thread computes ROWS elements of one column of the tile.
template <int TILE, int ROWS>
__global__ void tiled(const float *a, const float *b, float *c, int n) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, first = threadIdx.y * ROWS;
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    float sums[ROWS] = {};
    for (int start = 0; start < n; start += TILE) {
        for (int y = first; y < first + ROWS; y++) {
            a_tile[y][x] = a[(top + y) * n + start + x];
            b_tile[y][x] = b[(start + y) * n + left + x];
        }
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            for (int i = 0; i < ROWS; i++)
                sums[i] += a_tile[first + i][k] * b_tile[k][x];
        __syncthreads();
    }
    for (int i = 0; i < ROWS; i++)
        c[(top + first + i) * n + left + x] = sums[i];
}

// A block is one warp, and computes a tile of 16 x 16.
__global__ void tensor_cores(const __half *a, const __half *b, float *c, int n) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, __half, row_major> a_tile;
    fragment<matrix_b, 16, 16, 16, __half, row_major> b_tile;
    fragment<accumulator, 16, 16, 16, float> sums;
    int left = blockIdx.x * 16, top = blockIdx.y * 16;
    fill_fragment(sums, 0);
    for (int start = 0; start < n; start += 16) {
        load_matrix_sync(a_tile, &a[top * n + start], n);
        load_matrix_sync(b_tile, &b[start * n + left], n);
        mma_sync(sums, a_tile, b_tile, sums);
    }
    store_matrix_sync(&c[top * n + left], sums, n, mem_row_major);
}

template <class T>
static Result run(void (*kernel)(const T *, const T *, float *, int), int tile, dim3 block) {
    Array<T> a(random_values<T>(N * N)), b(random_values<T>(N * N));
    Array<float> c(N * N);
    const dim3 grid(N / tile, N / tile);
    double time = measure([&] { kernel<<<grid, block>>>(a.device, b.device, c.device, N); });
    auto expected = [&](int i) {
        double sum = 0;
        for (int k = 0; k < N; k++)
            sum += float(a[i / N * N + k]) * float(b[k * N + i % N]);
        return sum;
    };
    return {time, verify(c, expected)};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"sum-in-memory",
         [] {
             return run(sum_in_memory, 16, {16, 16});
         }},
        {"direct",
         [] {
             return run(direct, 16, {16, 16});
         }},
        {"tiled-8",
         [] {
             return run<float>(tiled<8, 1>, 8, {8, 8});
         }},
        {"tiled-32",
         [] {
             return run<float>(tiled<32, 1>, 32, {32, 32});
         }},
        {"tiled-32-eight-rows",
         [] {
             return run<float>(tiled<32, 8>, 32, {32, 4});
         }},
        {"tensor-cores", [] { return run(tensor_cores, 16, 32); }},
    };
    return run_family(argc, argv, variants);
}
