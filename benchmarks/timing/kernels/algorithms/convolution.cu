// A 7 x 7 filter over an image, with zeros beyond its edges.
#include "../family.cuh"

constexpr int SIDE = 1536, RADIUS = 3, WIDTH = 2 * RADIUS + 1, TILE = 16;

__constant__ float constant_filter[WIDTH * WIDTH];

__host__ __device__ float pixel(const float *image, int x, int y) {
    return x >= 0 && x < SIDE && y >= 0 && y < SIDE ? image[y * SIDE + x] : 0;
}

__host__ __device__ float convolve(const float *image, const float *filter, int x, int y,
                                   int radius) {
    float sum = 0;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
            sum += filter[(dy + radius) * (2 * radius + 1) + dx + radius] *
                   pixel(image, x + dx, y + dy);
    return sum;
}

__global__ void variable_radius(const float *in, const float *filter, float *out, int radius) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    out[y * SIDE + x] = convolve(in, filter, x, y, radius);
}

__global__ void fixed_radius(const float *in, const float *filter, float *out, int) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    out[y * SIDE + x] = convolve(in, filter, x, y, RADIUS);
}

__global__ void filter_in_constant(const float *in, const float *, float *out, int) {
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    out[y * SIDE + x] = convolve(in, constant_filter, x, y, RADIUS);
}

__global__ void tiled(const float *in, const float *, float *out, int) {
    constexpr int EDGE = TILE + 2 * RADIUS;
    __shared__ float tile[EDGE][EDGE];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int y = threadIdx.y; y < EDGE; y += TILE)
        for (int x = threadIdx.x; x < EDGE; x += TILE)
            tile[y][x] = pixel(in, left + x - RADIUS, top + y - RADIUS);
    __syncthreads();
    float sum = 0;
    for (int y = 0; y < WIDTH; y++)
        for (int x = 0; x < WIDTH; x++)
            sum += constant_filter[y * WIDTH + x] * tile[threadIdx.y + y][threadIdx.x + x];
    out[(top + threadIdx.y) * SIDE + left + threadIdx.x] = sum;
}

static Result run(decltype(tiled) kernel) {
    Array<float> in(random_values(SIDE * SIDE)), filter(random_values(WIDTH * WIDTH));
    Array<float> out(SIDE * SIDE);
    CHECK(cudaMemcpyToSymbol(constant_filter, &filter[0], filter.bytes()));
    const dim3 grid(SIDE / TILE, SIDE / TILE), block(TILE, TILE);
    double time =
        measure([&] { kernel<<<grid, block>>>(in.device, filter.device, out.device, RADIUS); });
    auto expected = [&](int i) { return convolve(&in[0], &filter[0], i % SIDE, i / SIDE, RADIUS); };
    return {time, verify(out, expected)};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"variable-radius", [] { return run(variable_radius); }},
        {"fixed-radius", [] { return run(fixed_radius); }},
        {"constant-filter", [] { return run(filter_in_constant); }},
        {"tiled", [] { return run(tiled); }},
    };
    return run_family(argc, argv, variants);
}
