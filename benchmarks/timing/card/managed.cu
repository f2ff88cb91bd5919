// Moving managed memory between the host and the device, by page faults and by prefetching.
#include "card.cuh"

#include <cstring>

constexpr int REPEATS = 7;

__global__ void increment(int *values) {
    values[blockIdx.x * blockDim.x + threadIdx.x]++;
}

static void touch_on_device(int *values, size_t bytes) {
    increment<<<bytes / sizeof(int) / 256, 256>>>(values);
}

// One word of each page is enough to move it, and leaves out the host's own time to use the data.
static void touch_on_host(volatile int *values, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof(int); i += 4 * KIB / sizeof(int))
        values[i] = 1;
}

static void prefetch(int *values, size_t bytes, cudaMemLocationType to) {
    CHECK(cudaMemPrefetchAsync(values, bytes, {to, 0}, 0));
}

// Memory that nothing has touched has no pages to move, only pages to make.
static void measure_first_touch(size_t bytes) {
    auto on_fresh_memory = [&](auto time) {
        return median(REPEATS, [&] {
            int *values;
            CHECK(cudaMallocManaged(&values, bytes));
            const double microseconds = time(values);
            CHECK(cudaFree(values));
            return microseconds;
        });
    };
    auto device = [&](int *values) { return event_time([&] { touch_on_device(values, bytes); }); };
    auto host = [&](int *values) { return host_time([&] { touch_on_host(values, bytes); }); };
    report("managed.first_touch_on_device." + size_name(bytes), on_fresh_memory(device), "us");
    report("managed.first_touch_on_host." + size_name(bytes), on_fresh_memory(host), "us");
}

static void measure_migration(size_t bytes) {
    int *values;
    CHECK(cudaMallocManaged(&values, bytes));
    memset(values, 1, bytes);
    auto on_device = [&] { touch_on_device(values, bytes); };
    auto on_host = [&] { touch_on_host(values, bytes); };
    auto to_device = [&] { prefetch(values, bytes, cudaMemLocationTypeDevice); };
    auto to_host = [&] { prefetch(values, bytes, cudaMemLocationTypeHost); };
    auto measure = [&](const string &name, auto before, auto time) {
        const double microseconds = median(REPEATS, [&] {
            before();
            CHECK(cudaDeviceSynchronize());
            return time();
        });
        report("managed." + name + "." + size_name(bytes), microseconds, "us");
    };
    measure("resident", on_device, [&] { return event_time(on_device); });
    measure("fault_to_device", on_host, [&] { return event_time(on_device); });
    measure("fault_to_host", on_device, [&] { return host_time(on_host); });
    measure("prefetch_to_device", on_host, [&] { return event_time(to_device); });
    measure("prefetch_to_host", on_device, [&] { return event_time(to_host); });
    CHECK(cudaFree(values));
}

int main() {
    // Without this, as on Windows, the driver moves whole allocations and cannot prefetch.
    if (!attribute(cudaDevAttrConcurrentManagedAccess))
        return 0;
    for (size_t bytes = 4 * KIB; bytes <= 64 * MIB; bytes *= 4) {
        measure_first_touch(bytes);
        measure_migration(bytes);
    }
}
