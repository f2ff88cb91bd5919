// Works out each student's weighted mark from eight assignments.
// Finding: error uninitialised total is read on line 19
// Repair: Give it a value
// Optimised: warning uninitialised nothing has written any of them
#include <stdio.h>

#define STUDENTS 64
#define TASKS 8

__global__ void weigh(const int *marks, const int *weights, int *result)
{
    int s = threadIdx.x;
#ifdef FIXED
    int total = 0;
#else
    int total; // FAULT
#endif
    for (int t = 0; t < TASKS; t++)
        total += marks[s * TASKS + t] * weights[t];
    result[s] = total;
}

int main()
{
    int marks[STUDENTS * TASKS], weights[TASKS], result[STUDENTS], *d_marks, *d_weights, *d_result;
    for (int i = 0; i < STUDENTS * TASKS; i++) marks[i] = i % 10;
    for (int t = 0; t < TASKS; t++) weights[t] = t + 1;
    cudaMalloc(&d_marks, sizeof marks);
    cudaMalloc(&d_weights, sizeof weights);
    cudaMalloc(&d_result, sizeof result);
    cudaMemcpy(d_marks, marks, sizeof marks, cudaMemcpyHostToDevice);
    cudaMemcpy(d_weights, weights, sizeof weights, cudaMemcpyHostToDevice);
    weigh<<<1, STUDENTS>>>(d_marks, d_weights, d_result);
    cudaMemcpy(result, d_result, sizeof result, cudaMemcpyDeviceToHost);
    printf("first %d, last %d\n", result[0], result[STUDENTS - 1]);
    cudaFree(d_marks);
    cudaFree(d_weights);
    cudaFree(d_result);
    return 0;
}
