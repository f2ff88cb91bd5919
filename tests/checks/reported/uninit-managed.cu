// Counts the multiples of three below 1,024 into a managed counter.
// Finding: error uninitialised updates 4 bytes that nothing has written
// Repair: Write the memory before it is read
#include <stdio.h>

__global__ void count(int *found)
{
    if (threadIdx.x % 3 == 0) atomicAdd(found, 1);
}

int main()
{
    int *found;
    cudaMallocManaged(&found, sizeof(int)); // FAULT
#ifdef FIXED
    *found = 0;
#endif
    count<<<1, 1024>>>(found);
    cudaDeviceSynchronize();
    printf("%d multiples\n", *found);
    cudaFree(found);
    return 0;
}
