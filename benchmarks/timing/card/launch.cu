// What it costs to launch a kernel, to start its blocks and to wait for it.
#include "card.cuh"

constexpr int REPEATS = 101, LAUNCHES = 200;

__global__ void nothing() {}

__global__ void touch(float *value) {
    *value += 1;
}

__global__ void wait_for(long long cycles) {
    const long long start = clock64();
    while (clock64() - start < cycles) {
    }
}

static void launch_many(int launches, cudaStream_t stream = 0) {
    for (int i = 0; i < launches; i++)
        nothing<<<1, 32, 0, stream>>>();
}

// The device's own time for `work`. A long kernel goes first, so that the host has queued all of
// the work before any starts.
template <class Work> static double queued_time(Work work) {
    return median(5, [&] {
        wait_for<<<1, 1>>>(10'000'000);
        return event_time(work);
    });
}

static void measure_launches() {
    Buffer<> value(sizeof(float));
    auto many = [] { launch_many(LAUNCHES); };
    report("event.pair", event_time(REPEATS, [] {}), "us");
    report("event.pair_queued", queued_time([] {}), "us");
    report("launch.alone", event_time(REPEATS, [] { launch_many(1); }), "us");
    report("launch.alone_queued", queued_time([] { launch_many(1); }), "us");
    report("launch.alone_with_load", event_time(REPEATS, [&] { touch<<<1, 1>>>(value.data); }),
           "us");
    report("launch.back_to_back", event_time(21, many) / LAUNCHES, "us");
    report("launch.back_to_back_queued", queued_time(many) / LAUNCHES, "us");
    auto touch_many = [&] {
        for (int i = 0; i < LAUNCHES; i++)
            touch<<<1, 1>>>(value.data);
    };
    report("launch.back_to_back_queued_with_load", queued_time(touch_many) / LAUNCHES, "us");
    report("host.launch", host_time(21, many) / LAUNCHES, "us");
}

static void measure_waits() {
    cudaEvent_t event;
    CHECK(cudaEventCreate(&event));
    auto launch_and_wait = [] {
        launch_many(1);
        CHECK(cudaDeviceSynchronize());
    };
    auto record_and_wait = [&] {
        CHECK(cudaEventRecord(event));
        CHECK(cudaEventSynchronize(event));
    };
    report("host.event_record", host_time(REPEATS, [&] { CHECK(cudaEventRecord(event)); }), "us");
    report("host.event_record_and_synchronize", host_time(REPEATS, record_and_wait), "us");
    report("host.synchronize_idle", host_time(REPEATS, [] { CHECK(cudaDeviceSynchronize()); }),
           "us");
    report("host.launch_and_synchronize", host_time(REPEATS, launch_and_wait), "us");
    CHECK(cudaEventDestroy(event));
}

static void measure_streams() {
    cudaStream_t streams[2];
    cudaEvent_t event;
    for (cudaStream_t &stream : streams)
        CHECK(cudaStreamCreate(&stream));
    CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    auto independent = [&] {
        for (int i = 0; i < LAUNCHES; i++)
            launch_many(1, streams[i % 2]);
    };
    auto dependent = [&] {
        for (int i = 0; i < LAUNCHES; i++) {
            launch_many(1, streams[i % 2]);
            CHECK(cudaEventRecord(event, streams[i % 2]));
            CHECK(cudaStreamWaitEvent(streams[1 - i % 2], event));
        }
    };
    report("launch.alone_in_other_stream", event_time(REPEATS, [&] { launch_many(1, streams[0]); }),
           "us");
    report("launch.two_streams_queued", queued_time(independent) / LAUNCHES, "us");
    report("launch.after_other_stream_queued", queued_time(dependent) / LAUNCHES, "us");
    CHECK(cudaEventDestroy(event));
    for (cudaStream_t stream : streams)
        CHECK(cudaStreamDestroy(stream));
}

// The graph is a chain of empty kernels.
static void measure_graph(int nodes) {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    launch_many(nodes, stream);
    CHECK(cudaStreamEndCapture(stream, &graph));
    auto instantiate = [&] { CHECK(cudaGraphInstantiate(&executable, graph)); };
    auto launch = [&] { CHECK(cudaGraphLaunch(executable, 0)); };
    const double instantiation = median(5, [&] {
        const double time = host_time(instantiate);
        CHECK(cudaGraphExecDestroy(executable));
        return time;
    });
    instantiate();
    const string size = ".nodes_" + to_string(nodes);
    report("host.graph_instantiate" + size, instantiation, "us");
    report("host.graph_launch" + size, host_time(21, launch), "us");
    report("launch.graph" + size, event_time(21, launch), "us");
    CHECK(cudaGraphExecDestroy(executable));
    CHECK(cudaGraphDestroy(graph));
    CHECK(cudaStreamDestroy(stream));
}

static void measure_blocks() {
    constexpr int BLOCKS = 1 << 19;
    for (int threads : {32, 64, 128, 256, 512, 1024})
        report("dispatch.threads_" + to_string(threads),
               event_time(5, [&] { nothing<<<BLOCKS, threads>>>(); }) * 1000 / BLOCKS, "ns/block");

    // With all of its shared memory, a block has an SM to itself. Whatever a wave takes beyond the
    // block's own cycles is then the gap between one block's end and the next one's start.
    constexpr int WAVES = 500, CYCLES = 4000;
    const int shared = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    const int sms = attribute(cudaDevAttrMultiProcessorCount);
    CHECK(cudaFuncSetAttribute(wait_for, cudaFuncAttributeMaxDynamicSharedMemorySize, shared));
    const double unbroken = event_time(5, [&] { wait_for<<<sms, 32, shared>>>(WAVES * CYCLES); });
    for (int threads : {32, 256, 1024}) {
        const double in_waves =
            event_time(5, [&] { wait_for<<<sms * WAVES, threads, shared>>>(CYCLES); });
        report("dispatch.gap.threads_" + to_string(threads), (in_waves - unbroken) * 1000 / WAVES,
               "ns");
    }
}

int main() {
    report("host.start_context", host_time([] { CHECK(cudaSetDevice(0)); }), "us");
    report("host.first_launch", host_time([] { launch_many(1); }), "us");
    report("launch.first_of_another_kernel", event_time([] { wait_for<<<1, 1>>>(0); }), "us");
    measure_launches();
    measure_waits();
    measure_streams();
    for (int nodes : {1, 16, 256})
        measure_graph(nodes);
    measure_blocks();
}
