// What each microbenchmark is written with: three timers, buffers, and a line of output for each
// property, as "NAME VALUE UNIT".
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define CHECK(call) check_status(call, __FILE__, __LINE__)

using std::string;
using std::to_string;

constexpr size_t KIB = 1 << 10, MIB = 1 << 20, GIB = 1 << 30;
constexpr unsigned ALL_LANES = 0xffffffff;

inline void check_status(cudaError_t status, const char *file, int line) {
    if (status != cudaSuccess) {
        fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorName(status));
        exit(1);
    }
}

inline void report(const string &name, double value, const char *unit) {
    printf("%s %.12g %s\n", name.c_str(), value, unit);
}

inline string size_name(size_t bytes) {
    if (bytes % MIB == 0)
        return to_string(bytes / MIB) + "MiB";
    return bytes % KIB == 0 ? to_string(bytes / KIB) + "KiB" : to_string(bytes) + "B";
}

inline int attribute(cudaDeviceAttr which) {
    int value;
    CHECK(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

// As many blocks of 256 threads as the card holds at once.
inline int resident_blocks() {
    static const int blocks = attribute(cudaDevAttrMultiProcessorCount) *
                              attribute(cudaDevAttrMaxThreadsPerMultiProcessor) / 256;
    return blocks;
}

// A shuffle of the numbers up to `mask`, which is one less than a power of two.
__host__ __device__ inline unsigned scramble(unsigned i, unsigned mask) {
    i = i * 0x9e3779b1u & mask;
    i ^= i >> 11;
    i = i * 0x85ebca6bu & mask;
    return i ^ i >> 9;
}

template <class T> __global__ void fill(T *values, size_t count) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        values[i] = T(0.5f + scramble(i, 0xffffff) * 0x1p-25f);
}

// Device memory. It starts with varied numbers of type T, as zeros can be faster than real data.
template <class T = float> struct Buffer {
    T *data;

    explicit Buffer(size_t bytes) {
        CHECK(cudaMalloc(&data, bytes));
        fill<<<resident_blocks(), 256>>>(data, bytes / sizeof(T));
        CHECK(cudaDeviceSynchronize());
    }
    Buffer(const Buffer &) = delete;
    ~Buffer() {
        CHECK(cudaFree(data));
    }
    template <class Other> Other *as() const {
        return reinterpret_cast<Other *>(data);
    }
};

// The median of `sample()`, which is called once more beforehand to warm up.
template <class Sample> double median(int repeats, Sample sample) {
    sample();
    std::vector<double> samples(repeats);
    for (double &value : samples)
        value = sample();
    std::sort(samples.begin(), samples.end());
    return samples[repeats / 2];
}

// Microseconds of one run of `work`, between two events in the default stream.
template <class Work> double event_time(Work work) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start));
    work();
    CHECK(cudaEventRecord(stop));
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaGetLastError());
    float milliseconds;
    CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    return milliseconds * 1000;
}

template <class Work> double event_time(int repeats, Work work) {
    return median(repeats, [&] { return event_time(work); });
}

// Microseconds until `work` returns to the host. What it has queued is waited for afterwards.
template <class Work> double host_time(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const auto stop = std::chrono::steady_clock::now();
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaGetLastError());
    return std::chrono::duration<double, std::micro>(stop - start).count();
}

template <class Work> double host_time(int repeats, Work work) {
    return median(repeats, [&] { return host_time(work); });
}

// The third timer counts the SM's cycles. A kernel of one block calls start_cycles and stop_cycles,
// and the host reads the count through cycle_time.
static __device__ long long elapsed_cycles;

__device__ inline long long start_cycles() {
    __syncthreads();
    return clock64();
}

__device__ inline void stop_cycles(long long start) {
    __syncthreads();
    if (threadIdx.x == 0)
        elapsed_cycles = clock64() - start;
}

template <class Launch> double cycle_time(Launch launch, int repeats = 3) {
    return median(repeats, [&] {
        launch();
        CHECK(cudaGetLastError());
        long long cycles;
        CHECK(cudaMemcpyFromSymbol(&cycles, elapsed_cycles, sizeof cycles));
        return cycles;
    });
}
