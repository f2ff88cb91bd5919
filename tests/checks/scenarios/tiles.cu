// Tiles that move by cp.async, and by the warp as a whole for its tensor cores.
#include <cuda_pipeline.h>
#include <mma.h>

#include "scenario.cuh"

using namespace nvcuda::wmma;

enum Slip { NO_WAIT, NO_COMMIT, OLDER_GROUP, NO_BARRIER, NONE };

__global__ void stage(const int *in, int *out, Slip slip, int from = 0, int to = 0) {
    __shared__ int tile[64];
    // copy_from_outside: error out-of-bounds reads 4 bytes
    // copy_to_outside: error out-of-bounds writes 4 bytes
    // copy_without_barrier: error race with no __syncthreads
    __pipeline_memcpy_async(&tile[threadIdx.x + to], &in[threadIdx.x + from], sizeof(int));
    if (slip != NO_COMMIT)
        __pipeline_commit();
    if (slip == OLDER_GROUP)
        __pipeline_wait_prior(1);
    else if (slip != NO_WAIT)
        __pipeline_wait_prior(0);
    if (slip != NO_BARRIER)
        __syncthreads();
    if (threadIdx.x == 0)
        // copy_without_wait: error race may not have finished
        // copy_without_commit: error race may not have finished
        // copy_in_newest_group: error race may not have finished
        // copy_without_wait: error uninitialised nothing has written
        // copy_without_commit: error uninitialised nothing has written
        // copy_in_newest_group: error uninitialised nothing has written
        // copy_without_barrier: error uninitialised nothing has written
        out[tile[40]] = 1;
}

SCENARIO(copy, cudaSuccess) {
    stage<<<1, 64>>>(zeros<int>(64), zeros<int>(1), NONE);
}

SCENARIO(copy_without_wait, cudaSuccess) {
    stage<<<1, 64>>>(zeros<int>(64), zeros<int>(1), NO_WAIT);
}

SCENARIO(copy_without_commit, cudaSuccess) {
    stage<<<1, 64>>>(zeros<int>(64), zeros<int>(1), NO_COMMIT);
}

SCENARIO(copy_in_newest_group, cudaSuccess) {
    stage<<<1, 64>>>(zeros<int>(64), zeros<int>(1), OLDER_GROUP);
}

SCENARIO(copy_without_barrier, cudaSuccess) {
    stage<<<1, 64>>>(zeros<int>(64), zeros<int>(1), NO_BARRIER);
}

SCENARIO(copy_from_outside, cudaSuccess) {
    stage<<<1, 64>>>(zeros<int>(64), zeros<int>(1), NONE, 1);
}

SCENARIO(copy_to_outside, cudaErrorIllegalAddress) {
    stage<<<1, 64>>>(zeros<int>(64), zeros<int>(1), NONE, 0, 1);
}

// Lanes fill and read the tiles in another pattern than the fragments', with no __syncwarp.
__global__ void square(const half *in, float *out, int readers) {
    __shared__ __align__(32) half tile[256];
    __shared__ __align__(32) float result[256];
    if (threadIdx.x < 32) {
        for (int i = threadIdx.x; i < 256; i += 32)
            tile[i] = in[i];
        fragment<matrix_a, 16, 16, 16, half, row_major> a;
        fragment<matrix_b, 16, 16, 16, half, row_major> b;
        fragment<accumulator, 16, 16, 16, float> sum;
        fill_fragment(sum, 0);
        // half_a_warp: unsupported a matrix instruction in a warp of fewer than 32 threads
        load_matrix_sync(a, tile, 16);
        // fragment_outside: error out-of-bounds reads 2 bytes
        load_matrix_sync(b, in + 256, 16);
        mma_sync(sum, a, b, sum);
        store_matrix_sync(result, sum, 16, mem_row_major);
    }
    if (threadIdx.x < readers)
        // fragment_for_another_warp: error race with no __syncthreads
        out[threadIdx.x] = result[threadIdx.x];
}

SCENARIO(fragments, cudaSuccess) {
    square<<<1, 64>>>(zeros<half>(512), zeros<float>(64), 32);
}

SCENARIO(fragment_outside, cudaSuccess) {
    square<<<1, 64>>>(zeros<half>(511), zeros<float>(64), 32);
}

SCENARIO(fragment_for_another_warp, cudaSuccess) {
    square<<<1, 64>>>(zeros<half>(512), zeros<float>(64), 64);
}

SCENARIO(half_a_warp, cudaSuccess) {
    square<<<1, 16>>>(zeros<half>(512), zeros<float>(64), 0);
}
