// What the card says of itself, and its clock under load.
#include "card.cuh"

struct Limit {
    const char *name;
    cudaDeviceAttr attribute;
    const char *unit;
};

constexpr Limit LIMITS[] = {
    {"card.capability_major", cudaDevAttrComputeCapabilityMajor, "count"},
    {"card.capability_minor", cudaDevAttrComputeCapabilityMinor, "count"},
    {"card.sms", cudaDevAttrMultiProcessorCount, "count"},
    {"card.copy_engines", cudaDevAttrAsyncEngineCount, "count"},
    {"sm.registers", cudaDevAttrMaxRegistersPerMultiprocessor, "count"},
    {"sm.threads", cudaDevAttrMaxThreadsPerMultiProcessor, "count"},
    {"sm.blocks", cudaDevAttrMaxBlocksPerMultiprocessor, "count"},
    {"sm.shared", cudaDevAttrMaxSharedMemoryPerMultiprocessor, "bytes"},
    {"block.registers", cudaDevAttrMaxRegistersPerBlock, "count"},
    {"block.threads", cudaDevAttrMaxThreadsPerBlock, "count"},
    {"block.shared", cudaDevAttrMaxSharedMemoryPerBlock, "bytes"},
    {"block.shared_opt_in", cudaDevAttrMaxSharedMemoryPerBlockOptin, "bytes"},
    {"block.shared_reserved", cudaDevAttrReservedSharedMemoryPerBlock, "bytes"},
    {"l2.size", cudaDevAttrL2CacheSize, "bytes"},
    {"dram.bus_width", cudaDevAttrGlobalMemoryBusWidth, "bits"},
    {"dram.clock", cudaDevAttrMemoryClockRate, "kHz"},
    {"clock.peak", cudaDevAttrClockRate, "kHz"},
};

// Every block is resident and works for the same number of cycles, so the launch takes as long.
__global__ void multiply_for(float *values, long long cycles) {
    float *mine = &values[blockIdx.x * blockDim.x + threadIdx.x];
    float x = *mine;
    const long long start = clock64();
    while (clock64() - start < cycles)
#pragma unroll
        for (int i = 0; i < 64; i++)
            x = fmaf(x, x, -1.9f);
    *mine = x;
}

int main() {
    for (const Limit &limit : LIMITS)
        report(limit.name, attribute(limit.attribute), limit.unit);

    constexpr long long CYCLES = 40'000'000;
    Buffer<> values(resident_blocks() * 256 * sizeof(float));
    const double loaded =
        event_time(9, [&] { multiply_for<<<resident_blocks(), 256>>>(values.data, CYCLES); });
    report("clock.under_load", CYCLES / loaded, "MHz");
}
