// Warp masks that are wrong and do not hang, and the correct reductions that look like them.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "scenario.cuh"

namespace cg = cooperative_groups;

constexpr unsigned ALL = 0xffffffff;

__global__ void vote_with(unsigned *out, unsigned low_mask, unsigned high_mask) {
    // not_in_own_mask: error warp-mask lane 16 of its warp, which its own mask 0x0000ffff leaves
    // masks_disagree: error warp-mask mask 0xffffffff, but lane 16, which that names, gives 0xffff0000
    out[threadIdx.x] = __ballot_sync(threadIdx.x < 16 ? low_mask : high_mask, true);
}

SCENARIO(not_in_own_mask, cudaSuccess) {
    vote_with<<<1, 32>>>(zeros<unsigned>(32), 0xffff, 0xffff);
}

SCENARIO(masks_disagree, cudaSuccess) {
    vote_with<<<1, 32>>>(zeros<unsigned>(32), ALL, 0xffff0000);
}

SCENARIO(a_mask_for_each_half, cudaSuccess) {
    vote_with<<<1, 32>>>(zeros<unsigned>(32), 0xffff, 0xffff0000);
}

__global__ void sync_eight() {
    // narrow_sync: error warp-mask lane 8 of its warp
    __syncwarp(0xff);
}

SCENARIO(narrow_sync, cudaSuccess) {
    sync_eight<<<1, 16>>>();
}

__device__ __noinline__ float sum_of(float value, unsigned mask, int first_offset) {
    for (int offset = first_offset; offset > 0; offset /= 2)
        // sum_reads_too_far: warning warp-mask reads lanes that take no part in it
        value += __shfl_down_sync(mask, value, offset);
    return value;
}

__global__ void sum(float *total, int lanes, int first_offset) {
    const unsigned mask = __ballot_sync(ALL, threadIdx.x % 32 < lanes);
    if (threadIdx.x % 32 >= lanes)
        return;
    const float value = sum_of(threadIdx.x, mask, first_offset);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, value);
}

SCENARIO(sum_of_a_whole_warp, cudaSuccess) {
    sum<<<40, 64>>>(zeros<float>(1), 32, 16);
}

SCENARIO(sum_of_eight_lanes, cudaSuccess) {
    sum<<<40, 64>>>(zeros<float>(1), 8, 4);
}

SCENARIO(sum_reads_too_far, cudaSuccess) {
    sum<<<40, 64>>>(zeros<float>(1), 8, 16);
}

__global__ void largest(int *out, bool guarded) {
    int value = -1 - threadIdx.x;
    for (int offset = 16; offset > 0; offset /= 2) {
        // largest_of_a_short_warp: warning warp-mask thread (0,0,0) of block (0,0,0) stores
        const int other = __shfl_down_sync(ALL, value, offset);
        if (!guarded || threadIdx.x + offset < blockDim.x)
            value = max(value, other);
    }
    if (threadIdx.x == 0)
        *out = value;
}

SCENARIO(largest_of_a_short_warp, cudaSuccess) {
    largest<<<1, 20>>>(zeros<int>(1), false);
}

SCENARIO(largest_with_a_guard, cudaSuccess) {
    largest<<<1, 20>>>(zeros<int>(1), true);
}

__global__ void broadcast(double *out, int source) {
    // broadcast_from_nowhere: error warp-mask such as lane 31
    out[threadIdx.x] = __shfl_sync(ALL, 1.0 * threadIdx.x, source);
}

SCENARIO(broadcast_from_nowhere, cudaSuccess) {
    broadcast<<<1, 24>>>(zeros<double>(24), 31);
}

SCENARIO(broadcast_in_a_short_warp, cudaSuccess) {
    broadcast<<<1, 24>>>(zeros<double>(24), 23);
}

__global__ void scan_and_groups(int *out) {
    int value = 1;
    for (int offset = 1; offset < 32; offset *= 2) {
        const int before = __shfl_up_sync(__activemask(), value, offset);
        value += threadIdx.x >= offset ? before : 0;
    }
    if (threadIdx.x % 3 == 0)
        value = cg::reduce(cg::coalesced_threads(), 1.0F * value, cg::plus<float>());
    out[threadIdx.x] = value;
}

SCENARIO(scan_and_coalesced_group, cudaSuccess) {
    scan_and_groups<<<1, 27>>>(zeros<int>(27));
}

__global__ void scan_partial_sums(int *out) {
    __shared__ int sums[32];
    if (threadIdx.x < 4)
        sums[threadIdx.x] = 1;
    __syncwarp();
    int value = sums[threadIdx.x];
    for (int offset = 1; offset < 4; offset *= 2) {
        const int before = __shfl_up_sync(ALL, value, offset);
        value += threadIdx.x >= offset ? before : 0;
    }
    if (threadIdx.x < 4)
        out[threadIdx.x] = value;
}

SCENARIO(unwritten_upper_lanes, cudaSuccess) {
    scan_partial_sums<<<1, 32>>>(zeros<int>(4));
}

__global__ void add_neighbour(float *out, int with_neighbour) {
    const float value = threadIdx.x;
    // times_one: error warp-mask such as lane 20
    const float next = __shfl_sync(ALL, value, threadIdx.x + 1);
    out[threadIdx.x] = next * (threadIdx.x < with_neighbour);
}

SCENARIO(times_zero, cudaSuccess) {
    add_neighbour<<<1, 20>>>(zeros<float>(20), 19);
}

SCENARIO(times_one, cudaSuccess) {
    add_neighbour<<<1, 20>>>(zeros<float>(20), 20);
}
