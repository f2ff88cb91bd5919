// The most that the race check has to remember: bytes that are each read and then written.
#include <cstdlib>

__global__ void invert(unsigned char *pixels) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    pixels[i] = 255 - pixels[i];
}

int main(int, char **argv) {
    const int size = atoi(argv[1]);
    unsigned char *pixels = nullptr;
    cudaMalloc(&pixels, size);
    cudaMemset(pixels, 0, size);
    invert<<<size / 256, 256>>>(pixels);
    return cudaDeviceSynchronize() || cudaFree(pixels);
}
