// nvcc: -lcuda
// Takes a dot product twice, launching the kernel through the driver API as a
// binding for another language does. Usage: kernel-arguments [N]
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <vector>

const int BLOCKS = 16, THREADS = 256;

__global__ void dot(const float *a, const float *b, float *out, size_t n,
                    bool verbose) {
  extern __shared__ float partial[];
  size_t first = blockIdx.x * blockDim.x + threadIdx.x;
  size_t stride = gridDim.x * blockDim.x;
  if (verbose && first == 0)
    printf("blocks %u, threads %u, loops %llu\n", gridDim.x, blockDim.x,
           (unsigned long long)((n + stride - 1) / stride));

  float sum = 0;
  for (size_t i = first; i < n; i += stride)
    sum += a[i] * b[i];

  partial[threadIdx.x] = sum;
  __syncthreads();
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (threadIdx.x < half)
      partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    atomicAdd(out, partial[0]);
}

// What cuLaunchKernel takes: the addresses of the values to pass.
struct Arguments {
  void *slots[4];
  size_t count;
};

static void check(CUresult status) {
  if (status != CUDA_SUCCESS) {
    const char *name = "unknown";
    cuGetErrorName(status, &name);
    fprintf(stderr, "driver error: %s\n", name);
    exit(EXIT_FAILURE);
  }
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 65536;
  if (n < 1 || n > 1000000) {
    fprintf(stderr, "N must be from 1 to 1000000\n");
    return 2;
  }

  std::vector<float> a(n), b(n);
  float expected = 0;
  for (int i = 0; i < n; i++) {
    a[i] = i % 4 + 1;
    b[i] = i % 3 + 1;
    expected += a[i] * b[i];
  }

  // The runtime sets up the context and loads the kernel for the driver.
  CUfunction kernel;
  if (cudaSetDevice(0) != cudaSuccess ||
      cudaGetFuncBySymbol(&kernel, (const void *)dot) != cudaSuccess) {
    fprintf(stderr, "cannot load the kernel\n");
    return EXIT_FAILURE;
  }

  CUdeviceptr d_a, d_b, d_out;
  check(cuMemAlloc(&d_a, n * sizeof(float)));
  check(cuMemAlloc(&d_b, n * sizeof(float)));
  check(cuMemAlloc(&d_out, sizeof(float)));
  check(cuMemcpyHtoD(d_a, a.data(), n * sizeof(float)));
  check(cuMemcpyHtoD(d_b, b.data(), n * sizeof(float)));

  int options[] = {n, 1}; // the length, and verbose
  Arguments arguments = {{&d_a, &d_b, &d_out, options}, 4};
  unsigned shared_size = THREADS;
  printf("launching with %zu arguments\n", arguments.count);

  int right = 0;
  for (int run = 1; run <= 2; run++) {
    check(cuLaunchKernel(kernel, BLOCKS, 1, 1, THREADS, 1, 1, shared_size, NULL,
                         arguments.slots, NULL));
    check(cuCtxSynchronize());
    float result;
    check(cuMemcpyDtoH(&result, d_out, sizeof(float)));
    printf("run %d: GPU %.0f, CPU %.0f\n", run, result, expected);
    right += result == expected; // exact: these are small whole numbers
  }

  check(cuMemFree(d_a));
  check(cuMemFree(d_b));
  check(cuMemFree(d_out));
  return right == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
