// nvcc: -lcublas -lcuda
// Makes the calls that tests/trace/tracing.c looks for. The argument picks a scene, and a comment
// in square brackets marks a line for the test.
#include <cublas_v2.h>
#include <cuda.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__device__ int counter;

__global__ void fill(int *values) {
    values[threadIdx.x] = 1;
}

namespace tiles {
template <typename T, int Size> __global__ void clear(T *values) {
    values[0] = Size;
}
} // namespace tiles

static __global__ void poke(int *nowhere) {
    *nowhere = 1; // [poke]
}

static void memory() {
    int host[25] = {0};
    int *device, *pinned;
    cudaMalloc(&device, sizeof host); // [malloc]
    cudaMallocHost(&pinned, 40);
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemcpy(pinned, device + 10, 40, cudaMemcpyDeviceToHost);
    cudaMemcpyToSymbol(counter, host, sizeof counter);
    cudaFreeHost(pinned);
    cudaFree(device);
    puts(cudaGetErrorString(cudaFree(device))); // [free again]
    cudaGetLastError();
}

static int *allocated() {
    int *values = NULL;
    cudaMalloc(&values, 4096);
    fill<<<1, 2>>>(values); // [inner]
    return values;
}

static void launches() {
    cudaStream_t stream = NULL;
    cudaStreamCreate(&stream);
    int *values;
    fill<<<3, dim3(8, 4)>>>(values = allocated());                   // [outer]
    tiles::clear<int, 32><<<dim3(2, 3, 4), 1, 64, stream>>>(values); // [template]
    fill<<<1, 5000>>>(values);                                       // [too large]

    void *arguments[] = {&values};
    cudaLaunchKernel((void *)fill, 2, 16, arguments, 0, 0); // [runtime]
    CUfunction function = NULL;
    cudaGetFuncBySymbol(&function, (void *)fill);
    cuLaunchKernel(function, 4, 1, 1, 8, 2, 1, 128, stream, arguments, NULL); // [driver]
    cudaDeviceSynchronize();
    cudaFree(values);
}

static void blas() {
    const float one = 1, half = 0.5f;
    float *a, *b, *c;
    cudaMalloc(&a, 4096);
    cudaMalloc(&b, 4096);
    cudaMalloc(&c, 4096);
    cudaMemset(a, 0, 4096);
    cudaMemset(b, 0, 4096);
    cudaMemset(c, 0, 4096);
    cublasHandle_t handle = NULL;
    cublasCreate(&handle);
    cublasSgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_T, 2, 3, 4, &one, a, 5, 20, b, 6, 0,
                              &half, c, 7, 21, 8);
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, &one, a, 1, b, 4, &one, c, 4); // [gemm]
    cublasDestroy(handle);
}

static void fault() {
    poke<<<1, 1>>>(NULL);    // [faulty launch]
    cudaDeviceSynchronize(); // [reports]
    fill<<<1, 1>>>(NULL);
}

static void millions() {
    for (int i = 0; i < 2000000; i++)
        cudaPeekAtLastError();
    cudaSetDevice(99); // [late failure]
    for (int i = 0; i < 1000; i++)
        cudaSetDevice(99);
}

static void waits() {
    int *values = allocated();
    while (cudaStreamQuery(0) == cudaErrorNotReady) {
    }
    cudaFree(values);
}

static void stopwatch() {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    int *values = allocated();
    cudaEventRecord(stop);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, stop); // [too soon]
    cudaFree(values);
}

static void *work(void *) {
    for (int i = 0; i < 500; i++)
        cudaPeekAtLastError(); // [thread]
    return NULL;
}

static void threads() {
    pthread_t workers[4];
    for (pthread_t &worker : workers)
        pthread_create(&worker, NULL, work, NULL);
    for (pthread_t &worker : workers)
        pthread_join(worker, NULL);
}

int main(int, char **argv) {
    const struct {
        const char *name;
        void (*play)();
    } scenes[] = {{"memory", memory},   {"launches", launches},  {"blas", blas},
                  {"fault", fault},     {"millions", millions},  {"waits", waits},
                  {"threads", threads}, {"stopwatch", stopwatch}};
    for (const auto &scene : scenes)
        if (strcmp(argv[1], scene.name) == 0)
            scene.play();
}
