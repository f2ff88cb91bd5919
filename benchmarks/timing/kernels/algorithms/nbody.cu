// The pull of gravity on each body from all the others.
#include "../family.cuh"

constexpr int BODIES = 6144, THREADS = 64;

// A body's w is its mass.
template <bool FAST> __device__ void attract(float4 body, float4 other, float3 &pull) {
    float dx = other.x - body.x, dy = other.y - body.y, dz = other.z - body.z;
    float square = dx * dx + dy * dy + dz * dz + 0.01f;
    float inverse = FAST ? rsqrtf(square) : 1 / sqrtf(square);
    float strength = other.w * inverse * inverse * inverse;
    pull = {pull.x + dx * strength, pull.y + dy * strength, pull.z + dz * strength};
}

// The grid's second dimension shares the other bodies among several threads.
template <bool FAST> __global__ void direct(const float4 *bodies, float *pulls) {
    int i = blockIdx.x * THREADS + threadIdx.x, share = BODIES / gridDim.y;
    float4 body = bodies[i];
    float3 pull = {};
    for (int k = 0; k < share; k++)
        attract<FAST>(body, bodies[blockIdx.y * share + k], pull);
    atomicAdd(&pulls[3 * i], pull.x);
    atomicAdd(&pulls[3 * i + 1], pull.y);
    atomicAdd(&pulls[3 * i + 2], pull.z);
}

__global__ void tiled(const float4 *bodies, float *pulls) {
    __shared__ float4 tile[THREADS];
    int i = blockIdx.x * THREADS + threadIdx.x;
    float4 body = bodies[i];
    float3 pull = {};
    for (int start = 0; start < BODIES; start += THREADS) {
        tile[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
        for (int k = 0; k < THREADS; k++)
            attract<true>(body, tile[k], pull);
        __syncthreads();
    }
    pulls[3 * i] = pull.x;
    pulls[3 * i + 1] = pull.y;
    pulls[3 * i + 2] = pull.z;
}

static Result run(decltype(tiled) kernel, int shares) {
    Array<float> bodies(random_values(4 * BODIES, 1, 9)), pulls(3 * BODIES);
    const float4 *on_device = reinterpret_cast<float4 *>(bodies.device);
    const dim3 grid(BODIES / THREADS, shares);
    double time = measure([&] { pulls.clear(); },
                          [&] { kernel<<<grid, THREADS>>>(on_device, pulls.device); });
    auto expected = [&](int i) {
        const float *body = &bodies[i / 3 * 4];
        double pull = 0;
        for (int k = 0; k < BODIES; k++) {
            const float *other = &bodies[4 * k];
            double square = 0.01;
            for (int axis = 0; axis < 3; axis++)
                square += (other[axis] - body[axis]) * (other[axis] - body[axis]);
            pull += (other[i % 3] - body[i % 3]) * other[3] / (square * sqrt(square));
        }
        return pull;
    };
    return {time, verify(pulls, expected, 1e-2)};
}

int main(int argc, char **argv) {
    const Variant variants[] = {
        {"sqrtf", [] { return run(direct<false>, 1); }},
        {"rsqrtf", [] { return run(direct<true>, 1); }},
        {"rsqrtf-tiled", [] { return run(tiled, 1); }},
        {"rsqrtf-16-threads-each", [] { return run(direct<true>, 16); }},
    };
    return run_family(argc, argv, variants);
}
