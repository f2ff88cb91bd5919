#include <cstdio>
#include <cstdlib>

__global__ void square(int *values) {
    values[threadIdx.x] = threadIdx.x * threadIdx.x;
}

int main(int, char **argv) {
    int n = atoi(argv[1]);
    if (n > 8)
        return 2;
    int host[16] = {0};
    int *device = nullptr;
    cudaMalloc(&device, n * sizeof(int));
    square<<<1, n>>>(device);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);

    int wrong = 0;
    for (int i = 0; i < n; i++) {
        printf("%d\n", host[i]);
        wrong += host[i] != i * i;
    }
    return wrong > 0;
}
