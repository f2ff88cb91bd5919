#include <cstdio>
#include <cstdlib>

#include "twice.cuh"

int main(int, char **argv) {
    int values[4] = {1, 2, 3, atoi(argv[1])};
    int *device = nullptr;
    cudaMalloc(&device, sizeof values);
    cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice);
    twice<<<1, 3>>>(devise);
    cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost);
    printf("doubled: %d %d %d %d\n", values[0], values[1], values[2], values[3]);
}
