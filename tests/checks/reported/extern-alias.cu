// Works out the profit on each item from prices and costs staged in dynamic shared memory.
// Finding: warning shared-alias overwrites a value of `s_price`
// Repair: Declare one extern __shared__ array
#include <stdio.h>

#define N 64

__global__ void margin(const int *price, const int *cost, int *out)
{
    extern __shared__ int s_price[];
#ifdef FIXED
    int *s_cost = s_price + N;
#else
    extern __shared__ int s_cost[]; // FAULT
#endif
    int t = threadIdx.x;
    s_price[t] = price[t];
    s_cost[t] = cost[t];
    __syncthreads();
    out[t] = s_price[N - 1 - t] - s_cost[N - 1 - t];
}

int main()
{
    int price[N], cost[N], *d_price, *d_cost, *d_out;
    for (int i = 0; i < N; i++) price[i] = 50 + 2 * i, cost[i] = 20 + i;
    cudaMalloc(&d_price, sizeof price);
    cudaMalloc(&d_cost, sizeof cost);
    cudaMalloc(&d_out, sizeof price);
    cudaMemcpy(d_price, price, sizeof price, cudaMemcpyHostToDevice);
    cudaMemcpy(d_cost, cost, sizeof cost, cudaMemcpyHostToDevice);
    margin<<<1, N, 2 * N * sizeof(int)>>>(d_price, d_cost, d_out);
    cudaMemcpy(price, d_out, sizeof price, cudaMemcpyDeviceToHost);
    printf("margins %d %d\n", price[0], price[N - 1]);
    cudaFree(d_price);
    cudaFree(d_cost);
    cudaFree(d_out);
    return 0;
}
