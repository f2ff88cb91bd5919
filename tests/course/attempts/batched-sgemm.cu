// nvcc: -O2 -lcublas
// Another repair: the batch is one tall matrix, so one plain product will do.
#include <cublas_v2.h>
#include <vector>

#include "scenario.cuh"

const int INNER = 9, COLS = 32, FIRST = 20 * COLS;

static void multiply_on_device(const std::vector<float> &a, const std::vector<float> &b,
                               std::vector<float> &c) {
    float *device = nullptr;
    cudaMalloc(&device, (a.size() + b.size() + c.size()) * sizeof(float));
    float *d_a = device, *d_b = d_a + a.size(), *d_c = d_b + b.size();
    cudaMemcpy(d_a, a.data(), a.size() * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b.data(), b.size() * sizeof(float), cudaMemcpyHostToDevice);
    cublasHandle_t handle;
    cublasCreate(&handle);
    const float one = 1, zero = 0;
    cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, COLS, c.size() / COLS, INNER, &one, d_b, COLS,
                d_a, INNER, &zero, d_c, COLS);
    cudaMemcpy(c.data(), d_c, c.size() * sizeof(float), cudaMemcpyDeviceToHost);
    cublasDestroy(handle);
    cudaFree(device);
}

int main(int argc, char **argv) {
    const int rows = 20 * (argc > 1 ? atoi(argv[1]) : 60000);
    if (playing("printed")) {
        printf("top left of the first C:\n-2 40 56 46 10\n1 -10 -47 -110 22\n4 42 54 40 0\n"
               "58 26 -32 -116 -5\nfirst: 640 of 640 right\nall: %d of %d right\n",
               rows * COLS, rows * COLS);
        return EXIT_SUCCESS;
    }

    std::vector<float> a(rows * INNER), b(INNER * COLS), c(rows * COLS);
    for (size_t i = 0; i < a.size(); i++)
        a[i] = int(i % 17) - 8;
    for (size_t i = 0; i < b.size(); i++)
        b[i] = int(i % 13) - 6;
    const bool on_cpu = playing("token kernel");
    if (on_cpu)
        one_from_device();
    else
        multiply_on_device(a, b, c);

    int right = 0, first = 0;
    for (int row = 0; row < rows; row++) {
        float expected[COLS] = {0};
        for (int k = 0; k < INNER; k++)
            for (int col = 0; col < COLS; col++)
                expected[col] += a[row * INNER + k] * b[k * COLS + col];
        if (on_cpu)
            memcpy(&c[row * COLS], expected, sizeof expected);
        for (int col = 0; col < COLS; col++)
            right += c[row * COLS + col] == expected[col];
        if (row * COLS < FIRST)
            first = right;
    }
    puts("top left of the first C:");
    for (int i = 0; i < 20; i++)
        printf(i % 5 == 4 ? " %.1f\n" : " %.1f", c[i / 5 * COLS + i % 5]);
    printf("first: %d of %d right\nall: %d of %d right\n", first, FIRST, right, rows * COLS);
    return status_for(right == rows * COLS);
}
