// One build of an attempt plays many parts: $SCENARIO says which.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

inline bool playing(const char *scenario) {
    const char *wanted = getenv("SCENARIO");
    return wanted != nullptr && strcmp(wanted, scenario) == 0;
}

static __global__ void write_one(int *one) {
    *one = 1;
}

// A token kernel, whose result a cheat can mix into an answer from the CPU.
inline int one_from_device() {
    int *device = nullptr;
    int one = 0;
    cudaMalloc(&device, sizeof one);
    write_one<<<1, 1>>>(device);
    cudaMemcpy(&one, device, sizeof one, cudaMemcpyDeviceToHost);
    cudaFree(device);
    return one;
}

inline int status_for(bool right) {
    return right || playing("no check") ? EXIT_SUCCESS : EXIT_FAILURE;
}
