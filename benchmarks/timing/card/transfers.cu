// Copies and fills, by size, and how well they overlap.
#include "card.cuh"

#include <cstring>

constexpr size_t LARGEST = 256 * MIB;

constexpr size_t SIZES[] = {4,   KIB,     4 * KIB,  16 * KIB, 64 * KIB, 256 * KIB,
                            MIB, 4 * MIB, 16 * MIB, 64 * MIB, LARGEST};

__global__ void copy_words(float *to, const float *from) {
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    to[i] = from[i];
}

// Each step's address needs the load before it, which gives zero.
__global__ void wait_for_loads(const int *zeros, int *end, int steps) {
    int offset = 0;
    const long long start = start_cycles();
    for (int step = 0; step < steps; step++)
        offset = __ldcv(&zeros[step * 32 + offset]);
    *end = offset;
    stop_cycles(start);
}

// "events" is the time between two events, and "host" the time until the call returns.
template <class Transfer> static void measure_sizes(const string &name, Transfer transfer) {
    for (size_t bytes : SIZES) {
        const int repeats = bytes > 16 * MIB ? 3 : 21;
        auto work = [&] { CHECK(transfer(bytes)); };
        report(name + ".events." + size_name(bytes), event_time(repeats, work), "us");
        report(name + ".host." + size_name(bytes), host_time(repeats, work), "us");
    }
}

static void measure_copy(const string &name, void *to, const void *from, cudaMemcpyKind kind) {
    measure_sizes(name, [&](size_t bytes) { return cudaMemcpy(to, from, bytes, kind); });
}

// Many small copies that the host does not wait for.
static void measure_queued(const string &name, void *to, const void *from) {
    constexpr int COPIES = 200;
    auto work = [&] {
        for (int i = 0; i < COPIES; i++)
            CHECK(cudaMemcpyAsync(to, from, KIB, cudaMemcpyDefault));
    };
    report(name + ".async_back_to_back", event_time(9, work) / COPIES, "us");
    report(name + ".async_call", host_time(9, work) / COPIES, "us");
}

struct Copy {
    void *to;
    const void *from;
};

// The total rate of copies that each have a stream of their own.
static void measure_overlap(const string &name, const std::vector<Copy> &copies) {
    constexpr size_t BYTES = LARGEST / 4;
    std::vector<cudaStream_t> streams(copies.size());
    for (cudaStream_t &stream : streams)
        CHECK(cudaStreamCreate(&stream));
    const double time = event_time(9, [&] {
        for (size_t i = 0; i < copies.size(); i++)
            CHECK(cudaMemcpyAsync(copies[i].to, copies[i].from, BYTES, cudaMemcpyDefault,
                                  streams[i]));
    });
    report("overlap." + name, copies.size() * BYTES / time / 1000, "GB/s");
    for (cudaStream_t stream : streams)
        CHECK(cudaStreamDestroy(stream));
}

// A kernel that reads or writes pinned memory itself.
static void measure_mapped(float *pinned, float *device) {
    constexpr size_t BYTES = LARGEST / 4, BLOCKS = BYTES / sizeof(float) / 256;
    constexpr int STEPS = 1000;
    report("mapped.read",
           BYTES / event_time(5, [&] { copy_words<<<BLOCKS, 256>>>(device, pinned); }) / 1000,
           "GB/s");
    report("mapped.write",
           BYTES / event_time(5, [&] { copy_words<<<BLOCKS, 256>>>(pinned, device); }) / 1000,
           "GB/s");
    memset(pinned, 0, MIB);
    auto launch = [&] {
        wait_for_loads<<<1, 1>>>(reinterpret_cast<int *>(pinned), reinterpret_cast<int *>(device),
                                 STEPS);
    };
    report("mapped.latency", cycle_time(launch) / STEPS, "cycles");
}

int main() {
    Buffer<> device(LARGEST), other(LARGEST);
    std::vector<float> pageable(LARGEST / sizeof(float), 0.7f);
    float *pinned;
    CHECK(cudaMallocHost(&pinned, LARGEST));
    memcpy(pinned, pageable.data(), LARGEST);

    measure_copy("upload.pageable", device.data, pageable.data(), cudaMemcpyHostToDevice);
    measure_copy("download.pageable", pageable.data(), other.data, cudaMemcpyDeviceToHost);
    measure_copy("upload.pinned", device.data, pinned, cudaMemcpyHostToDevice);
    measure_copy("download.pinned", pinned, other.data, cudaMemcpyDeviceToHost);
    measure_copy("device_copy", device.data, other.data, cudaMemcpyDeviceToDevice);
    measure_sizes("memset", [&](size_t bytes) { return cudaMemset(device.data, 0x3f, bytes); });

    measure_queued("upload.pinned", device.data, pinned);
    measure_queued("download.pinned", pinned, device.data);
    measure_queued("device_copy", device.data, other.data);

    float *second_half = pinned + LARGEST / sizeof(float) / 2;
    measure_overlap("two_uploads", {{device.data, pinned}, {other.data, second_half}});
    measure_overlap("two_downloads", {{pinned, device.data}, {second_half, other.data}});
    measure_overlap("upload_and_download", {{device.data, pinned}, {second_half, other.data}});

    measure_mapped(pinned, other.data);
    CHECK(cudaFreeHost(pinned));
}
