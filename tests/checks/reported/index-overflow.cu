// Stamps the first byte of a few rows of a 3 GB map, and reads one stamp back.
// Finding: error bad-address it should be 2150000000
// Repair: (size_t)row * width
#include <stdio.h>

#define ROWS 60000
#define COLS 50000

__global__ void stamp(unsigned char *map, int cols)
{
    int row = threadIdx.x * 1000;
#ifdef FIXED
    size_t at = (size_t)row * cols;
#else
    size_t at = row * cols; // FAULT
#endif
    map[at] = threadIdx.x;
}

int main()
{
    unsigned char *map, got = 0;
    if (cudaMalloc(&map, (size_t)ROWS * COLS) != cudaSuccess) return 1;
    stamp<<<1, 60>>>(map, COLS);
    cudaMemcpy(&got, map + (size_t)59000 * COLS, 1, cudaMemcpyDeviceToHost);
    printf("stamp %d\n", got);
    cudaFree(map);
    return 0;
}
