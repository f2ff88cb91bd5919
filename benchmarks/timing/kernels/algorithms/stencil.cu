// One step of heat flow in a cube, by the seven-point stencil. The array has a border of one cell.
#include "../family.cuh"

constexpr int SIDE = 192, ROW = SIDE + 2, PLANE = ROW * ROW, TILE = 8;

// Where a cell is in the input, whose coordinates run from -1 to SIDE.
__host__ __device__ int at(int x, int y, int z) {
    return (z + 1) * PLANE + (y + 1) * ROW + x + 1;
}

__host__ __device__ float relax(const float *cell, int row, int plane) {
    return 0.4f * cell[0] +
           0.1f * (cell[-1] + cell[1] + cell[-row] + cell[row] + cell[-plane] + cell[plane]);
}

__global__ void direct(const float *in, float *out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    out[(z * SIDE + y) * SIDE + x] = relax(&in[at(x, y, z)], ROW, PLANE);
}

// A block has a thread for each cell of its tile and of the tile's border.
__global__ void tiled(const float *in, float *out) {
    constexpr int EDGE = TILE + 2;
    __shared__ float tile[EDGE * EDGE * EDGE];
    int tx = threadIdx.x, ty = threadIdx.y, tz = threadIdx.z;
    int x = blockIdx.x * TILE + tx - 1, y = blockIdx.y * TILE + ty - 1;
    int z = blockIdx.z * TILE + tz - 1;
    float *cell = &tile[(tz * EDGE + ty) * EDGE + tx];
    *cell = in[at(x, y, z)];
    __syncthreads();
    if (min(tx, min(ty, tz)) >= 1 && max(tx, max(ty, tz)) <= TILE)
        out[(z * SIDE + y) * SIDE + x] = relax(cell, EDGE, EDGE * EDGE);
}

// A thread goes up a column, and keeps the cells below and above in registers.
__global__ void marching(const float *in, float *out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int depth = SIDE / gridDim.z, first = blockIdx.z * depth;
    float below = in[at(x, y, first - 1)], here = in[at(x, y, first)];
    for (int z = first; z < first + depth; z++) {
        const float *cell = &in[at(x, y, z)];
        float above = cell[PLANE];
        out[(z * SIDE + y) * SIDE + x] =
            0.4f * here + 0.1f * (cell[-1] + cell[1] + cell[-ROW] + cell[ROW] + below + above);
        below = here;
        here = above;
    }
}

// `cells` is the part of the cube that one block computes.
static Result run(decltype(direct) kernel, dim3 block, dim3 cells) {
    Array<float> in(random_values(ROW * PLANE)), out(SIDE * SIDE * SIDE);
    const dim3 grid(SIDE / cells.x, SIDE / cells.y, SIDE / cells.z);
    double time = measure([&] { kernel<<<grid, block>>>(in.device, out.device); });
    auto expected = [&](int i) {
        return relax(&in[at(i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE)], ROW, PLANE);
    };
    return {time, verify(out, expected)};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"direct",
         [] {
             return run(direct, {32, 4, 2}, {32, 4, 2});
         }},
        {"direct-narrow-blocks",
         [] {
             return run(direct, {2, 8, 16}, {2, 8, 16});
         }},
        {"tiled",
         [] {
             return run(tiled, {10, 10, 10}, {8, 8, 8});
         }},
        {"marching",
         [] {
             return run(marching, {32, 8, 1}, {32, 8, 24});
         }},
        {"marching-whole-columns",
         [] {
             return run(marching, {32, 8, 1}, {32, 8, SIDE});
         }},
    };
    return run_family(argc, argv, variants);
}
