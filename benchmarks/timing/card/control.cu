// The cost of branches, calls, barriers and fences. Each is the time of one round of a loop.
#include "card.cuh"

constexpr int ROUNDS = 2000, UNROLLED = 16;

// A round is an addition, a comparison and a taken branch, beside one independent multiplication.
__global__ void loop(float *values, int rounds) {
    float x = values[threadIdx.x];
    const long long start = start_cycles();
#pragma unroll 1
    for (int round = 0; round < rounds; round++)
        x *= 0.999f;
    values[threadIdx.x] = x;
    stop_cycles(start);
}

// A loop is never turned into predicated instructions, so these are true branches. Each arm's loop
// runs once. Lanes whose number has a bit of `mask` take the first arm.
__global__ void branch(float *values, int mask, int once) {
    float x = values[threadIdx.x];
    const long long start = start_cycles();
#pragma unroll 1
    for (int round = 0; round < ROUNDS; round++) {
        int i = 0;
        if ((threadIdx.x & mask) != round % 2 * mask) {
#pragma unroll 1
            do
                x *= 0.999f;
            while (++i < once);
        } else {
#pragma unroll 1
            do
                x += 0.5f;
            while (++i < once);
        }
        __syncwarp();
    }
    values[threadIdx.x] = x;
    stop_cycles(start);
}

__device__ __noinline__ float shrink(float x) {
    return x * 0.999f;
}

template <class Step> __global__ void repeat(float *values, Step step) {
    float x = values[threadIdx.x];
    const long long start = start_cycles();
#pragma unroll UNROLLED
    for (int round = 0; round < ROUNDS; round++)
        x = step(x, &values[threadIdx.x]);
    values[threadIdx.x] = x;
    stop_cycles(start);
}

// `launch` takes the number of threads.
template <class Launch> static void measure(const string &name, Launch launch) {
    report(name + ".latency", cycle_time([&] { launch(32); }) / ROUNDS, "cycles");
    report(name + ".rate", 32 * ROUNDS / cycle_time([&] { launch(1024); }), "warps/cycle/SM");
}

int main() {
    Buffer<> buffer(1024 * sizeof(float));
    float *values = buffer.data;
    measure("branch.loop", [&](int threads) { loop<<<1, threads>>>(values, ROUNDS); });
    measure("branch.if_uniform", [&](int threads) { branch<<<1, threads>>>(values, 32, 1); });
    measure("branch.if_divergent", [&](int threads) { branch<<<1, threads>>>(values, 1, 1); });

    auto call = [] __device__(float x, float *) { return shrink(x); };
    measure("branch.call", [&](int threads) { repeat<<<1, threads>>>(values, call); });

    auto barrier = [] __device__(float x, float *) {
        __syncthreads();
        return x;
    };
    for (int threads = 32; threads <= 1024; threads *= 2)
        report("barrier.threads_" + to_string(threads),
               cycle_time([&] { repeat<<<1, threads>>>(values, barrier); }) / ROUNDS, "cycles");

    auto block_fence = [] __device__(float x, float *mine) {
        *mine = x;
        __threadfence_block();
        return x + 1;
    };
    auto device_fence = [] __device__(float x, float *mine) {
        *mine = x;
        __threadfence();
        return x + 1;
    };
    measure("fence.block_after_store",
            [&](int threads) { repeat<<<1, threads>>>(values, block_fence); });
    measure("fence.device_after_store",
            [&](int threads) { repeat<<<1, threads>>>(values, device_fence); });
}
