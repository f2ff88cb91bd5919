// Prices tickets through a virtual function of a tariff object.
// Finding: error host-pointer OffPeak that was built on the host
// Repair: Construct it in a kernel
#include <new>
#include <stdio.h>

struct Tariff {
    __host__ __device__ virtual int price(int zones) const { return 100 * zones; }
};
struct OffPeak : Tariff {
    int discount = 30;
    __host__ __device__ int price(int zones) const override { return 100 * zones - discount; }
};

__global__ void build(OffPeak *where) { new (where) OffPeak; }
__global__ void quote(const Tariff *t, int *out) { out[threadIdx.x] = t->price(threadIdx.x + 1); }

int main()
{
    OffPeak *d_tariff;
    int out[4] = {0}, *d_out;
    cudaMalloc(&d_tariff, sizeof(OffPeak));
    cudaMalloc(&d_out, sizeof out);
#ifdef FIXED
    build<<<1, 1>>>(d_tariff);
#else
    OffPeak tariff;
    cudaMemcpy(d_tariff, &tariff, sizeof tariff, cudaMemcpyHostToDevice); // FAULT
#endif
    quote<<<1, 4>>>(d_tariff, d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    printf("%d %d\n", out[0], out[3]);
    cudaFree(d_tariff);
    cudaFree(d_out);
    return 0;
}
