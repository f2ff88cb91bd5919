// nvcc: -lcublas
// Faults whose findings need -G, or that end in a crash. The argument picks one.
#include <cublas_v2.h>

#include <cassert>
#include <cstring>

struct Pair {
    float weights[3];
    int count;
};

template <int N> __device__ float neighbours(int row, int index) {
    float before[N] = {}, table[2][N] = {};
    Pair after = {};
    table[row][index] = 1; // [table]
    return before[0] + table[0][0] + after.weights[row];
}

__global__ void use_locals(float *out, int row, int index) {
    float own[4] = {}, other[4] = {};
    for (int i = 0; i <= index; i++)
        own[i] = other[i % 4]; // [own]
    *out = own[0] + neighbours<4>(row, index % 4);
}

__global__ void overrun(float *weights) {
    weights[4] = 0; // [overrun]
}

__device__ float mix(float left, float middle, float right) {
    return left + middle + right;
}

__global__ void smooth(float *out) {
    __shared__ float tile[6];
    const int t = threadIdx.x + 1;
    tile[t] = t;
    __syncthreads();
    out[t - 1] = mix(tile[t - 1], tile[t], tile[t + 1]); // [halo]
}

__global__ void tally(float *count) {
    *count += 1; // [tally]
}

__global__ void shift(float *out) {
    __shared__ float ring[64];
    ring[threadIdx.x] = threadIdx.x;
    if (ring[(threadIdx.x + 1) % 64] < 0) // [shift]
        *out = 0;
}

static float *made_by_a_helper() {
    float *temporary;
    cudaMallocManaged(&temporary, 4 * sizeof(float));
    return temporary;
}

int main(int, char **argv) {
    const auto is = [=](const char *name) { return strcmp(argv[1], name) == 0; };
    float *array = made_by_a_helper(), *on_device;
    cudaMalloc(&on_device, sizeof(float));
    if (is("locals") || is("own") || is("table"))
        use_locals<<<1, 2>>>(array, is("table") ? 2 : 1, is("own") ? 4 : 3);
    if (is("overrun"))
        overrun<<<1, 1>>>(array);
    if (is("halo")) {
        float smoothed[4];
        smooth<<<1, 4>>>(array);
        cudaMemcpy(smoothed, array, sizeof smoothed, cudaMemcpyDeviceToHost);
    }
    if (is("tally"))
        tally<<<2, 64>>>(array);
    if (is("shift"))
        shift<<<1, 64>>>(array);
    if (is("assert")) {
        tally<<<1, 1>>>(array);
        assert(array[0] == 1); // [assert]
    }
    if (is("no address")) {
        void *arguments[] = {on_device};
        cudaLaunchKernel((void *)tally, 1, 1, arguments); // [no address]
    }
    if (is("alpha")) {
        cublasHandle_t handle;
        cublasCreate(&handle);
        cublasSscal(handle, 4, on_device, array, 1); // [alpha]
    }
    cudaFree(array);
    cudaFree(on_device);
}
