// Wastes sectors, passes and lanes. With an argument it is thrifty, aborts, or runs nothing.
#include <cstdlib>

__global__ void transpose(float *to, const float *from, int across, int down) {
    __shared__ float tile[32 * 33];
    const int x = threadIdx.x, y = threadIdx.y;
    tile[x * (31 + across) + y] = from[y * 32 + x];
    __syncthreads();
    to[x * down + y * 32 / down] = tile[y * (31 + across) + x];
}

__global__ void lonely(volatile float *out, int threads) {
    float sum = threadIdx.x;
    if (threadIdx.x < threads)
        for (int i = 0; i < 2000; i++)
            sum = sum * sum + 1;
    out[threadIdx.x] = sum;
}

int main(int argc, char **argv) {
    if (argc > 1 && *argv[1] == 'n')
        return 0;
    float *a, *b;
    cudaMalloc(&a, 4096);
    cudaMalloc(&b, 4096);
    cudaMemset(a, 0, 4096);
    const bool thrifty = argc > 1;
    transpose<<<1, dim3(32, 32)>>>(b, a, thrifty ? 2 : 1, thrifty ? 1 : 32);
    lonely<<<1, 32>>>(b, thrifty ? 32 : 4);
    cudaFree(a);
    cudaFree(b);
    if (argc > 1 && *argv[1] == 'a')
        abort();
    return 0;
}
