// nvcc: -default-stream per-thread
// Asks the device about itself, and uses a per-thread default stream, which no other stream waits for.
#include <cstdio>

__global__ void tiled(float *out) {
  __shared__ float tile[40 * 256];
  tile[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

int main() {
  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, 0);
  printf("capability %d.%d, %d multiprocessors, warps of %d\n", p.major, p.minor, p.multiProcessorCount, p.warpSize);
  printf("block %d: %d x %d x %d\n", p.maxThreadsPerBlock, p.maxThreadsDim[0], p.maxThreadsDim[1], p.maxThreadsDim[2]);
  printf("grid %d x %d x %d\n", p.maxGridSize[0], p.maxGridSize[1], p.maxGridSize[2]);
  printf("shared %zu, %zu by opting in, %zu in all, %zu reserved\n", p.sharedMemPerBlock, p.sharedMemPerBlockOptin,
         p.sharedMemPerMultiprocessor, p.reservedSharedMemPerBlock);
  printf("constant %zu, registers %d, resident threads %d and blocks %d\n", p.totalConstMem, p.regsPerBlock,
         p.maxThreadsPerMultiProcessor, p.maxBlocksPerMultiProcessor);
  printf("texture %d x %d, managed %d, cooperative %d, clusters %d\n", p.maxTexture2D[0], p.maxTexture2D[1],
         p.managedMemory, p.cooperativeLaunch, p.clusterLaunch);

  cudaFuncAttributes a;
  cudaFuncGetAttributes(&a, tiled);
  printf("kernel: shared %zu, dynamic up to %d, threads %d\n", a.sharedSizeBytes, a.maxDynamicSharedSizeBytes,
         a.maxThreadsPerBlock);
  for (int threads : {32, 256, 1024}) {
    int blocks = 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, tiled, threads, 0);
    printf("%d threads: %d blocks at once\n", threads, blocks);
  }

  float *d, first = 0;
  cudaMalloc(&d, 64 * sizeof *d);
  tiled<<<1, 64>>>(d);
  cudaMemcpyAsync(&first, d, sizeof first, cudaMemcpyDeviceToHost, cudaStreamPerThread);
  cudaStreamSynchronize(0);
  printf("first %g: %s\n", first, cudaGetErrorName(cudaFree(d)));
}
