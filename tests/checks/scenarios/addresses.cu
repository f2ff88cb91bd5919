// Pointers and indices that go astray, and the calls that are given them.
#include <cassert>

#include "scenario.cuh"

__global__ void put(int *array, long index) {
    // just_past: error out-of-bounds writes 4 bytes, 0 past the end of a 100-byte allocation
    // just_before: error out-of-bounds 4 before the start of a 100-byte allocation
    // far_past: error out-of-bounds 7999900 past the end
    // null_pointer: error bad-address thread (0,0,0) of block (0,0,0) writes 4 bytes through a null
    // null_plus_index: error bad-address a null pointer plus an index
    // host_pointer: error host-pointer of the host's memory
    // after_free: error use-after-free of a 100-byte allocation that has been freed
    array[index] = 1;
}

SCENARIO(last_element, cudaSuccess) {
    put<<<1, 1>>>(zeros<int>(25), 24);
}

SCENARIO(just_past, cudaSuccess) {
    put<<<1, 1>>>(zeros<int>(25), 25);
}

SCENARIO(just_before, cudaSuccess) {
    zeros<int>(25);
    put<<<1, 1>>>(zeros<int>(25), -1);
}

SCENARIO(far_past, cudaErrorIllegalAddress) {
    put<<<1, 1>>>(zeros<int>(25), 2000000);
}

SCENARIO(null_pointer, cudaErrorIllegalAddress) {
    put<<<1, 1>>>(nullptr, 0);
}

SCENARIO(null_plus_index, cudaErrorIllegalAddress) {
    put<<<1, 1>>>(nullptr, 7);
}

SCENARIO(host_pointer, cudaErrorIllegalAddress) {
    static int on_host[4];
    put<<<1, 1>>>(on_host, 0);
}

SCENARIO(after_free, cudaSuccess) {
    zeros<int>(25);
    int *array = zeros<int>(25);
    cudaFree(array);
    put<<<1, 1>>>(array, 0);
}

__global__ void two_tiles(int *out, int index) {
    __shared__ volatile int first[32], second[64];
    second[threadIdx.x] = 0;
    __syncthreads();
    // into_next_tile: error out-of-bounds 0 past the end of the 128-byte shared array first
    // past_shared_memory: error out-of-bounds past the end of the 128-byte shared array first
    first[index] = 1;
    *out = second[1];
}

SCENARIO(into_next_tile, cudaSuccess) {
    two_tiles<<<1, 2>>>(zeros<int>(1), 32);
}

SCENARIO(past_shared_memory, cudaErrorIllegalAddress) {
    two_tiles<<<1, 2>>>(zeros<int>(1), 1000);
}

__constant__ int table[4];

__global__ void look_up(int *out, int index) {
    // past_constant: error out-of-bounds 4 past the end of the 16-byte __constant__ variable table
    *out = table[index];
}

SCENARIO(past_constant, cudaSuccess) {
    look_up<<<1, 1>>>(zeros<int>(1), 5);
}

__global__ void pick(int *out, int index) {
    volatile int own[8];
    for (int i = 0; i < 8; i++)
        own[i] = i;
    // past_local: error out-of-bounds local variable
    *out = own[index];
}

SCENARIO(past_local, cudaSuccess) {
    pick<<<1, 1>>>(zeros<int>(1), 100);
}

__global__ void unaligned(char *bytes) {
    // misaligned: error misaligned at offset 2 of a 16-byte allocation, which is not a multiple of 4
    *(int *)(bytes + 2) = 1;
}

SCENARIO(misaligned, cudaErrorMisalignedAddress) {
    unaligned<<<1, 1>>>(zeros<char>(16));
}

__global__ void each_row(int **rows) {
    rows[threadIdx.x / 4][threadIdx.x % 4] = 1;
}

SCENARIO(rows_in_separate_allocations, cudaSuccess) {
    int *rows[8];
    for (int *&row : rows)
        row = zeros<int>(4);
    int **on_device = zeros<int *>(8);
    cudaMemcpy(on_device, rows, sizeof rows, cudaMemcpyHostToDevice);
    each_row<<<1, 32>>>(on_device);
}

SCENARIO(double_free, cudaSuccess) {
    int *array = zeros<int>(2);
    cudaFree(array);
    // double_free: error bad-free cudaFree frees an 8-byte allocation a second time
    cudaFree(array);
}

SCENARIO(wrong_free, cudaSuccess) {
    // wrong_free: error bad-free which needs cudaFree
    cudaFreeHost(zeros<int>(2));
}

SCENARIO(copy_too_much, cudaSuccess) {
    int on_host[25];
    // copy_too_much: error bad-copy cudaMemcpy would read 100 bytes from a 40-byte allocation
    cudaMemcpy(on_host, zeros<int>(10), sizeof on_host, cudaMemcpyDeviceToHost);
}

SCENARIO(copy_backwards, cudaSuccess) {
    int on_host = 0;
    // copy_backwards: error bad-copy expects its destination on the device
    cudaMemcpy(&on_host, zeros<int>(1), sizeof on_host, cudaMemcpyHostToDevice);
}

SCENARIO(too_many_threads, cudaSuccess) {
    // too_many_threads: error failed-call a block of 64 x 64 x 1 threads
    put<<<1, dim3(64, 64)>>>(nullptr, 0);
}

SCENARIO(leak_in_a_loop, cudaSuccess) {
    for (int i = 0; i < 5; i++) {
        void *row = nullptr;
        // leak_in_a_loop: warning leak 100 bytes in 5 allocations
        cudaMalloc(&row, 20);
    }
}

__global__ void insist(unsigned limit) {
    // assertion: error assertion thread (3,0,0) of block (0,0,0) fails the assertion threadIdx.x < limit
    assert(threadIdx.x < limit);
}

SCENARIO(assertion, cudaErrorAssert) {
    insist<<<1, 8>>>(3);
}

__device__ __noinline__ int descend(int depth) {
    volatile int here = depth;
    // runaway_recursion: error stack-overflow runs out of stack
    return depth < 0 ? 0 : descend(depth + 1) + here;
}

__global__ void recurse(int *out) {
    *out = descend(0);
}

SCENARIO(runaway_recursion, cudaErrorLaunchFailure, cudaErrorIllegalAddress) {
    recurse<<<1, 1>>>(zeros<int>(1));
}
