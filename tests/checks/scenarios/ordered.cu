// Work that must be in the right stream: after an upload, between cudaMallocAsync and
// cudaFreeAsync, or in a capture. And the host memory that a graph copies.
#include <vector>

#include "scenario.cuh"

constexpr int COUNT = 64;
constexpr size_t BYTES = COUNT * sizeof(int);

__constant__ int scale;

__global__ void increment(int *data) {
    // upload_unawaited: error race may return before its data is on the device
    // upload_rows_unawaited: error race does not wait for cudaMemcpy2D to arrive
    // upload_awaited_too_late: error race does not wait for cudaMemcpy to arrive
    // allocation_unawaited: error race does not wait for cudaMallocAsync
    atomicAdd(&data[threadIdx.x], 1);
}

__global__ void set(int *data) {
    // free_runs_first: error use-after-free that has been freed
    // allocation_in_other_stream: error race does not wait for cudaMallocAsync
    data[threadIdx.x] = 1;
}

__global__ void set_to_scale(int *data) {
    // symbol_unawaited: error race does not wait for cudaMemcpyToSymbol to arrive
    data[0] = scale;
}

static cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}

static void make_wait(cudaStream_t waiter, cudaStream_t awaited) {
    cudaEvent_t event;
    cudaEventCreate(&event);
    cudaEventRecord(event, awaited);
    cudaStreamWaitEvent(waiter, event);
}

static int *settled(size_t count = COUNT) {
    int *data = zeros<int>(count);
    cudaDeviceSynchronize();
    return data;
}

static int *uploaded() {
    int *data = settled(2 * COUNT);
    cudaMemcpy(data, std::vector<int>(COUNT).data(), BYTES, cudaMemcpyHostToDevice);
    return data;
}

SCENARIO(upload_unawaited, cudaSuccess) {
    increment<<<1, COUNT, 0, new_stream()>>>(uploaded());
}

SCENARIO(upload_awaited_too_late, cudaSuccess) {
    increment<<<1, COUNT, 0, new_stream()>>>(uploaded());
    cudaStreamSynchronize(0);
}

SCENARIO(upload_rows_unawaited, cudaSuccess) {
    int *data = settled(), rows[4][4] = {};
    cudaMemcpy2D(data, 64, rows, 16, 16, 4, cudaMemcpyHostToDevice);
    increment<<<1, 4, 0, new_stream()>>>(data + 16);
}

SCENARIO(symbol_unawaited, cudaSuccess) {
    int *data = settled(), three = 3;
    cudaMemcpyToSymbol(scale, &three, sizeof three);
    set_to_scale<<<1, 1, 0, new_stream()>>>(data);
}

SCENARIO(upload_copied_unawaited, cudaSuccess) {
    int back[COUNT];
    // upload_copied_unawaited: error race cudaMemcpyAsync reads
    cudaMemcpyAsync(back, uploaded(), BYTES, cudaMemcpyDeviceToHost, new_stream());
}

SCENARIO(uploads_in_order, cudaSuccess) {
    cudaStream_t stream = new_stream();
    increment<<<1, COUNT, 0, new_stream(cudaStreamDefault)>>>(uploaded());
    increment<<<1, COUNT, 0, stream>>>(uploaded() + COUNT);

    int *data = uploaded();
    make_wait(stream, 0);
    increment<<<1, COUNT, 0, stream>>>(data);

    data = uploaded();
    cudaStreamSynchronize(0);
    increment<<<1, COUNT, 0, stream>>>(data);

    // A blocking copy waits for the one before it.
    data = uploaded();
    cudaMemcpy(data + COUNT, std::vector<int>(COUNT).data(), BYTES, cudaMemcpyHostToDevice);
    increment<<<1, COUNT, 0, stream>>>(data);
}

SCENARIO(pinned_upload, cudaSuccess) {
    int *data = settled(), *pinned;
    cudaMallocHost(&pinned, BYTES);
    memset(pinned, 0, BYTES);
    cudaMemcpy(data, pinned, BYTES, cudaMemcpyHostToDevice);
    increment<<<1, COUNT, 0, new_stream()>>>(data);
}

static int *allocated_in(cudaStream_t stream) {
    int *data;
    cudaMallocAsync(&data, BYTES, stream);
    return data;
}

SCENARIO(allocation_in_other_stream, cudaSuccess) {
    set<<<1, COUNT, 0, new_stream()>>>(allocated_in(new_stream()));
}

SCENARIO(allocation_unawaited, cudaSuccess) {
    cudaStream_t user = new_stream();
    int *data = allocated_in(0);
    // allocation_unawaited: error race cudaMemsetAsync writes
    cudaMemsetAsync(data, 0, BYTES, user);
    increment<<<1, COUNT, 0, user>>>(data);
}

SCENARIO(free_runs_first, cudaSuccess) {
    cudaStream_t owner = new_stream();
    settled();
    int *data = settled();
    set<<<1, COUNT, 0, new_stream()>>>(data);
    cudaFreeAsync(data, owner);
    cudaStreamSynchronize(owner);
}

SCENARIO(use_runs_first, cudaSuccess) {
    cudaStream_t owner = new_stream(), user = new_stream();
    int *data = allocated_in(owner);
    make_wait(user, owner);
    cudaMemsetAsync(data, 0, BYTES, user);
    // use_runs_first: error use-after-free without waiting for cudaMemsetAsync
    cudaFreeAsync(data, owner);
    cudaStreamSynchronize(user);
}

SCENARIO(frees_in_order, cudaSuccess) {
    cudaStream_t owner = new_stream(), user = new_stream(), third = new_stream();
    int *data = allocated_in(owner);
    make_wait(user, owner);
    set<<<1, COUNT, 0, user>>>(data);
    make_wait(third, user);
    make_wait(owner, third);
    cudaFreeAsync(data, owner);

    data = allocated_in(0);
    set<<<1, COUNT, 0, new_stream(cudaStreamDefault)>>>(data);
    cudaFreeAsync(data, 0);

    data = allocated_in(owner);
    cudaStreamSynchronize(owner);
    set<<<1, COUNT, 0, user>>>(data);
    cudaStreamSynchronize(user);
    cudaFreeAsync(data, owner);
}

static cudaStream_t capturing() {
    cudaStream_t stream = new_stream();
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    return stream;
}

static cudaGraphExec_t captured(cudaStream_t stream) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiateWithFlags(&executable, graph, 0);
    return executable;
}

static void run(cudaGraphExec_t executable) {
    cudaGraphLaunch(executable, new_stream());
    cudaDeviceSynchronize();
}

SCENARIO(left_out_of_capture, cudaSuccess) {
    int *first = settled(), *second = settled();
    cudaStream_t side = new_stream(), stream = capturing();
    // left_out_of_capture: warning uncaptured cudaMemsetAsync is in a stream that is not being
    cudaMemsetAsync(first, 0, BYTES);
    // left_out_of_capture: warning uncaptured the launch is in a stream that is not being
    set<<<1, COUNT, 0, side>>>(second);
    captured(stream);
}

SCENARIO(stream_joins_capture, cudaSuccess) {
    int *data = settled();
    cudaStream_t side = new_stream(), stream = capturing();
    make_wait(side, stream);
    set<<<1, COUNT, 0, side>>>(data);
    make_wait(stream, side);
    run(captured(stream));
}

static cudaGraphExec_t graph_of_copy(void *to, const void *from) {
    cudaStream_t stream = capturing();
    // graph_reads_returned: error use-after-free reads `values`, a local variable of a function
    // graph_writes_returned: error use-after-free writes `results`, a local variable of a function
    // graph_reads_out_of_scope: warning use-after-free `gains`, a local variable whose scope has
    // graph_reads_freed: error use-after-free reads host memory that has been freed
    cudaMemcpyAsync(to, from, BYTES, cudaMemcpyDefault, stream);
    return captured(stream);
}

static __attribute__((noinline)) cudaGraphExec_t graph_from_local(int *data) {
    int values[COUNT] = {1};
    return graph_of_copy(data, values);
}

static __attribute__((noinline)) cudaGraphExec_t graph_to_local(int *data) {
    int results[COUNT];
    return graph_of_copy(results, data);
}

SCENARIO(graph_reads_returned, cudaSuccess) {
    run(graph_from_local(settled()));
}

SCENARIO(graph_writes_returned, cudaSuccess) {
    run(graph_to_local(settled()));
}

SCENARIO(graph_reads_out_of_scope, cudaSuccess) {
    cudaGraphExec_t executable;
    {
        int gains[COUNT] = {1};
        executable = graph_of_copy(settled(), gains);
    }
    run(executable);
}

SCENARIO(graph_reads_freed, cudaSuccess) {
    cudaGraphExec_t executable = graph_of_copy(settled(), std::vector<int>(1 << 20).data() + 8);
    run(executable);
}

SCENARIO(graph_copies_live_memory, cudaSuccess) {
    static int lasting[COUNT];
    int local[COUNT] = {};
    std::vector<int> vector(COUNT);
    for (int *host : {lasting, local, vector.data()}) {
        cudaGraphExec_t executable = graph_of_copy(settled(), host);
        run(executable);
        run(executable);
    }
}
