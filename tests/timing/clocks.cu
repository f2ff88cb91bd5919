// Times small pieces of work that differ by one idea each, and prints "NAME VALUE" for each. The
// values are microseconds, unless the name says otherwise.
#include <cuda_pipeline_primitives.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr int N = 1 << 18, BYTES = N * sizeof(float), LAUNCHES = 1100;

__global__ void copy(const float *in, float *out, int stride) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i * stride % N + i * stride / N] = in[i];
}

__global__ void copy_staged(const float *in, float *out) {
    __shared__ float tile[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[i], sizeof(float));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    out[i] = tile[threadIdx.x];
}

__global__ void sum_column(float *out, int pitch) {
    __shared__ float tile[33 * 32];
    for (int i = threadIdx.x; i < 33 * 32; i += blockDim.x)
        tile[i] = i;
    __syncthreads();
    float sum = 0;
    for (int i = 0; i < 32; i++)
        sum += tile[threadIdx.x % 32 * pitch + i]; // [conflicts]
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__global__ void add(float *sums, int mask) {
    atomicAdd(&sums[(blockIdx.x * blockDim.x + threadIdx.x) & mask], 1.0f);
}

__global__ void relax(float *values, int steps) {
    float x = 1;
    for (int step = 0; step < steps && threadIdx.x % 4 == 0; step++)
        x = fmaf(x, 0.999f, 0.002f);
    values[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

__global__ void wait_for(long long cycles) {
    for (const long long start = clock64(); clock64() - start < cycles;) {
    }
}

__global__ void sleep_for(unsigned nanoseconds, long long *slept) {
    long long before, after;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(before));
    __nanosleep(nanoseconds);
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(after));
    *slept = after - before;
}

template <class Work> static void measure(const char *name, Work work) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaDeviceSynchronize();
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, stop);
    printf("%s %.3f\n", name, milliseconds * 1000);
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
}

static void measure_kernels(float *a, float *b) {
    measure("coalesced", [&] { copy<<<N / 256, 256>>>(a, b, 1); });
    measure("strided", [&] { copy<<<N / 256, 256>>>(a, b, 32); });
    measure("staged", [&] { copy_staged<<<N / 256, 256>>>(a, b); });
    measure("padded", [&] { sum_column<<<N / 256, 256>>>(b, 33); });
    measure("conflicts", [&] { sum_column<<<N / 256, 256>>>(b, 32); });
    measure("spread", [&] { add<<<64, 256>>>(b, N - 1); });
    measure("contended", [&] { add<<<64, 256>>>(b, 0); });
    measure("heavy-blocks", [&] { relax<<<1024, 32>>>(b, 4000); });
}

static void measure_streams(float *a, float *b) {
    float *pinned, *pageable = (float *)calloc(N, sizeof(float));
    cudaMallocHost(&pinned, BYTES);
    memset(pinned, 0, BYTES);
    measure("pinned", [&] { cudaMemcpy(a, pinned, BYTES, cudaMemcpyHostToDevice); });
    measure("pageable", [&] { cudaMemcpy(a, pageable, BYTES, cudaMemcpyHostToDevice); });

    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    for (int count : {1, 2})
        measure(count == 1 ? "one-stream" : "two-streams", [&] {
            for (int i = 0; i < 2; i++)
                relax<<<1, 32, 0, streams[i % count]>>>(b + 32 * i, 20000);
        });

    auto launch_many = [&] {
        for (int i = 0; i < LAUNCHES; i++)
            relax<<<1, 32, 0, streams[0]>>>(b, 1);
    };
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
    launch_many();
    cudaStreamEndCapture(streams[0], &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    measure("launches", launch_many);
    measure("graph", [&] { cudaGraphLaunch(executable, 0); });
    cudaFreeHost(pinned);
    free(pageable);
}

static void measure_managed(float *b) {
    float *managed;
    cudaMallocManaged(&managed, BYTES);
    auto read = [&] { copy<<<N / 256, 256>>>(managed, b, 1); };
    memset(managed, 0, BYTES);
    measure("faulted", read);
    measure("resident", read);
    memset(managed, 0, BYTES);
    measure("faulted-again", read);
    memset(managed, 0, BYTES);
    measure("prefetched", [&] {
#if CUDART_VERSION >= 13000
        cudaMemPrefetchAsync(managed, BYTES, {cudaMemLocationTypeDevice, 0}, 0);
#else
        cudaMemPrefetchAsync(managed, BYTES, 0);
#endif
        read();
    });
    cudaFree(managed);
}

int main() {
    float *a, *b;
    cudaMalloc(&a, BYTES);
    cudaMalloc(&b, BYTES);
    cudaMemset(a, 0, BYTES);
    measure_kernels(a, b);
    measure("wait", [] { wait_for<<<4, 256>>>(1979000000); });
    long long slept;
    sleep_for<<<1, 1>>>(500000, (long long *)b);
    cudaMemcpy(&slept, b, sizeof slept, cudaMemcpyDeviceToHost);
    printf("slept-nanoseconds %lld\n", slept);
    measure_managed(b);
    measure_streams(a, b);
    cudaFree(a);
    cudaFree(b);
}
