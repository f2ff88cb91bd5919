// Mixes 96 values per thread, all held in registers, in blocks as large as the device allows.
// Finding: error failed-call use smaller blocks, or give the kernel __launch_bounds__(1024)
// Repair: cudaGetLastError
#include <stdio.h>

#define N 1024

#define R8(F, p) F(p##0) F(p##1) F(p##2) F(p##3) F(p##4) F(p##5) F(p##6) F(p##7)
#define ALL(F) R8(F, a) R8(F, b) R8(F, c) R8(F, d) R8(F, e) R8(F, f) R8(F, g) R8(F, h) R8(F, i) R8(F, j) R8(F, k) R8(F, l)
#define LOAD(v) unsigned v = *in++;
#define MIX(v) carry = v = v * 3 + carry;

__global__ void mix(const unsigned *in, unsigned *out, int rounds)
{
    int me = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned carry = me;
    ALL(LOAD)
    for (int r = 0; r < rounds; r++) { ALL(MIX) }
    out[me] = carry;
}

int main()
{
    unsigned in[96], last = 0, *d_in, *d_out;
    for (int i = 0; i < 96; i++) in[i] = i;
    cudaMalloc(&d_in, sizeof in);
    cudaMalloc(&d_out, N * sizeof(unsigned));
    cudaMemcpy(d_in, in, sizeof in, cudaMemcpyHostToDevice);
#ifdef FIXED
    mix<<<N / 256, 256>>>(d_in, d_out, 4);
#else
    mix<<<1, N>>>(d_in, d_out, 4); // FAULT
#endif
    cudaMemcpy(&last, d_out + N - 1, sizeof last, cudaMemcpyDeviceToHost);
    printf("last %u\n", last);
    cudaFree(d_in);
    cudaFree(d_out);
    return 0;
}
