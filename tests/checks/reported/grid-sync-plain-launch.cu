// Writes a row of squares and then, after a grid-wide barrier, copies it reversed.
// Finding: error assertion needs a cooperative launch
// Repair: cudaLaunchCooperativeKernel
#include <cooperative_groups.h>
#include <stdio.h>

#define N 256

__global__ void mirror(int *row, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    row[i] = i * i;
    cooperative_groups::this_grid().sync();
    out[i] = row[N - 1 - i];
}

int main()
{
    int first = 0, *row, *out;
    cudaMalloc(&row, N * sizeof(int));
    cudaMalloc(&out, N * sizeof(int));
#ifdef FIXED
    void *args[] = {&row, &out};
    cudaLaunchCooperativeKernel((void *)mirror, 4, 64, args);
#else
    mirror<<<4, 64>>>(row, out); // FAULT
#endif
    cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
    printf("first %d\n", first);
    cudaFree(row);
    cudaFree(out);
    return 0;
}
