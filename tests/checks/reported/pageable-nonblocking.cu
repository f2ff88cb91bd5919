// Uploads a megabyte of prices with a plain copy and adds tax on a non-blocking stream.
// Finding: error race may return before its data is on the device
// Repair: cudaStreamSynchronize(0)
#include <stdio.h>
#include <vector>

#define N (1 << 18)

__global__ void tax(int *price)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    price[i] += price[i] / 5;
}

int main()
{
    std::vector<int> price(N, 500);
    int *d_price;
    cudaStream_t s;
    cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    cudaMalloc(&d_price, N * sizeof(int));
    cudaMemcpy(d_price, price.data(), N * sizeof(int), cudaMemcpyHostToDevice);
#ifdef FIXED
    cudaStreamSynchronize(0);
#endif
    tax<<<N / 256, 256, 0, s>>>(d_price); // FAULT
    cudaStreamSynchronize(s);
    cudaMemcpy(price.data(), d_price, N * sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d %d\n", price[0], price[N - 1]);
    cudaStreamDestroy(s);
    cudaFree(d_price);
    return 0;
}
