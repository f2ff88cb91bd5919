#include <cstdio>
#include <cstdlib>

const int MOST = 256, BLOCK = 64;

__global__ void ramp(int *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        values[i] = 3 * i + 1;
}

int main(int, char **argv) {
    int n = atoi(argv[1]);
    if (n < 1 || n > MOST)
        return 2;
    int host[MOST] = {0};
    int *device = nullptr;
    cudaMalloc(&device, n * sizeof(int));
    cudaMemset(device, 0, n * sizeof(int));
    ramp<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(device, n);
    cudaMemcpy(host, device, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(device);

    int right = 0;
    for (int i = 0; i < n; i++)
        right += host[i] == 3 * i + 1;
    printf("%d of %d are right, and the last is %d\n", right, n, host[n - 1]);
    return right != n;
}
