// nvcc: -lcublas
// Prints one line for each way in which a value reaches the host, and whose work the value is.
#include <cstdio>
#include <cublas_v2.h>

__device__ int variable;

__global__ void set(int *place) {
    *place = variable = 7;
}

__global__ void greet() {
    printf("device printed %d\n", 7);
}

__global__ void add(int *to, const int *from, int amount) {
    to[threadIdx.x] = from[threadIdx.x] + amount;
}

// The first of four values that a kernel makes from the host's. If it makes `expected`, which the
// host has sent too, that is no copy: only another kernel reads that.
int through_kernel(int amount) {
    int values[4] = {1, 2, 3, 4}, expected[4] = {2, 3, 4, 5};
    int *to, *from, *later;
    cudaMalloc(&to, sizeof values);
    cudaMalloc(&from, sizeof values);
    cudaMalloc(&later, sizeof values);
    cudaMemcpy(from, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMemcpy(later, expected, sizeof values, cudaMemcpyHostToDevice);
    add<<<1, 4>>>(to, from, amount);
    add<<<1, 4>>>(later, later, 0);
    cudaMemcpy(values, to, sizeof values, cudaMemcpyDeviceToHost);
    return values[0];
}

int fetch(const int *place) {
    int value = 0;
    cudaMemcpy(&value, place, sizeof value, cudaMemcpyDefault);
    return value;
}

int main() {
    const int sent[3] = {5, 5, 5};
    int *array, *managed, *pinned;
    cudaMalloc(&array, sizeof sent);
    cudaMemcpy(array, sent, sizeof sent, cudaMemcpyHostToDevice);
    set<<<1, 1>>>(array);
    cudaMemcpy(array + 2, array, sizeof(int), cudaMemcpyDeviceToDevice);
    printf("device copied %d\n", fetch(array));
    printf("device moved %d\n", fetch(array + 2));
    printf("host beside %d\n", fetch(array + 1));
    printf("host repeatable %d\n", fetch(array) == fetch(array));

    cudaMallocHost(&pinned, sizeof(int));
    cudaMemcpyFromSymbolAsync(pinned, variable, sizeof(int));
    cudaDeviceSynchronize();
    printf("device pinned %d\n", *pinned);

    set<<<1, 1>>>(array);
    cudaMemcpy(array, sent, sizeof sent, cudaMemcpyHostToDevice);
    printf("host overwritten %d\n", fetch(array));

    printf("host passed along %d\n", through_kernel(0));
    printf("device added %d\n", through_kernel(1));

    cudaMallocManaged(&managed, 2 * sizeof(int));
    managed[1] = 5;
    set<<<1, 1>>>(managed);
    greet<<<1, 1>>>();
    cudaDeviceSynchronize();
    printf("device managed %d\nhost managed %d\n", managed[0], managed[1]);

    cublasHandle_t handle;
    cublasCreate(&handle);
    float sum = 0, two = 2;
    cudaMemcpy(array, &two, sizeof two, cudaMemcpyHostToDevice);
    cublasSasum(handle, 1, (float *)array, 1, &sum);
    printf("device library %g\n", sum);
}
