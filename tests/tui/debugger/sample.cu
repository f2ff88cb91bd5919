// A little of everything that the debugger's panes show. With an argument, it never ends.
#include <stdio.h>

struct Pair {
    int low, high;
};

__device__ int spread(int value) {
    int doubled = 2 * value;
    return doubled + 1;
}

__global__ void gather(const int *in, int *out) {
    __shared__ int column[32][32];
    int t = threadIdx.x;
    Pair pair = {t, t + (int)blockIdx.x * 100};
    int x = in[8 * t];
    if (t % 4 == 0)
        x = spread(x);
    column[t % 32][t / 32] = x;
    __syncthreads();
    out[blockIdx.x * 64 + t] = column[t % 32][t / 32] + pair.high;
}

__global__ void corner(float *matrix) {
    if (threadIdx.x < threadIdx.y)
        matrix[threadIdx.y * 6 + threadIdx.x] = threadIdx.x + 0.5f;
    matrix[(int)threadIdx.x - 1] = -1;
}

__global__ void spin(volatile int *flag) {
    for (int turns = 0; *flag == 0; turns++)
        continue;
}

int main(int argc, char **) {
    int values[512], *d_in, *d_out;
    float *d_matrix;
    for (int i = 0; i < 512; i++)
        values[i] = i;
    cudaMalloc(&d_in, sizeof values);
    cudaMemcpy(d_in, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMalloc(&d_out, 128 * sizeof(int));
    if (argc > 1)
        spin<<<1, 32>>>(d_in);
    gather<<<2, 64>>>(d_in, d_out);
    cudaMemcpy(values, d_out, 128 * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_in);
    cudaMalloc(&d_matrix, 36 * sizeof(float));
    corner<<<1, dim3(6, 6)>>>(d_matrix);
    cudaDeviceSynchronize();
    printf("last %d\n", values[127]);
}
