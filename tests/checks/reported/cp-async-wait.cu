// Stages a row of heights with asynchronous copies, and takes the step to each neighbour.
// Finding: error race the asynchronous copy at line 13 may not have finished
// Repair: Wait for the copy
#include <cuda_pipeline.h>
#include <stdio.h>

#define N 128

__global__ void steps(const int *height, int *step)
{
    __shared__ int row[N];
    int t = threadIdx.x;
    __pipeline_memcpy_async(&row[t], &height[t], sizeof(int));
    __pipeline_commit();
#ifdef FIXED
    __pipeline_wait_prior(0);
#endif
    __syncthreads();
    step[t] = row[(t + 1) % N] - row[t]; // FAULT
}

int main()
{
    int height[N], *d_height, *d_step;
    for (int i = 0; i < N; i++) height[i] = i * i;
    cudaMalloc(&d_height, sizeof height);
    cudaMalloc(&d_step, sizeof height);
    cudaMemcpy(d_height, height, sizeof height, cudaMemcpyHostToDevice);
    steps<<<1, N>>>(d_height, d_step);
    cudaMemcpy(height, d_step, sizeof height, cudaMemcpyDeviceToHost);
    printf("steps %d %d\n", height[0], height[100]);
    cudaFree(d_height);
    cudaFree(d_step);
    return 0;
}
