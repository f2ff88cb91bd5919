// nvcc: -lcublas
// Multiplies two row-major 3x3 matrices with cuBLAS and prints the product next to a CPU result.
#include <stdio.h>
#include <cuda_runtime.h>
#include <cublas_v2.h>

#define S 3

int main()
{
    float left[S][S]  = {{2, 0, 1}, {5, 3, 0}, {1, 4, 6}};
    float right[S][S] = {{1, 7, 0}, {0, 2, 3}, {4, 0, 5}};
    float prod[S][S];
    float *d_left, *d_right, *d_prod;
    float one = 1.0f, zero = 0.0f;

    cudaMalloc((void **)&d_left, sizeof(left));
    cudaMalloc((void **)&d_right, sizeof(right));
    cudaMalloc((void **)&d_prod, sizeof(prod));
    cudaMemcpy(d_left, left, sizeof(left), cudaMemcpyHostToDevice);
    cudaMemcpy(d_right, right, sizeof(right), cudaMemcpyHostToDevice);
    cudaMemset(d_prod, 0, sizeof(prod));

    cublasHandle_t h;
    cublasCreate(&h);
#ifdef FIXED
    cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, S, S, S, &one, d_right, S, d_left, S, &zero, d_prod, S);
#else
    cublasSgemm(h, CUBLAS_OP_N, CUBLAS_OP_N, S, S, S, &one, d_left, S, d_right, S, &zero, d_prod, S);
#endif
    cudaMemcpy(prod, d_prod, sizeof(prod), cudaMemcpyDeviceToHost);

    for (int r = 0; r < S; r++) {
        float cpu[S] = {0};
        for (int c = 0; c < S; c++)
            for (int k = 0; k < S; k++)
                cpu[c] += left[r][k] * right[k][c];
        printf("gpu %3.0f %3.0f %3.0f | cpu %3.0f %3.0f %3.0f\n",
               prod[r][0], prod[r][1], prod[r][2], cpu[0], cpu[1], cpu[2]);
    }

    cublasDestroy(h);
    cudaFree(d_left);
    cudaFree(d_right);
    cudaFree(d_prod);
    return 0;
}
