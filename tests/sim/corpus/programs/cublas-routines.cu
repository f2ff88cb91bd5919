// nvcc: -lcublas
// Runs cuBLAS's common routines in both precisions, on small integers so that results are exact.
#include <cstdio>
#include <cublas_v2.h>
#include <initializer_list>

constexpr int SIZE = 256, LD = 9;

#define BLAS(name, ...) (sizeof(T) == 4 ? call(cublasS##name, __VA_ARGS__) : call(cublasD##name, __VA_ARGS__))
#define INDEX(name, ...) (sizeof(T) == 4 ? call(cublasIs##name, __VA_ARGS__) : call(cublasId##name, __VA_ARGS__))

static cublasHandle_t handle;

template <class... P, class... A> cublasStatus_t call(cublasStatus_t (*routine)(cublasHandle_t, P...), A... a) {
  return routine(handle, (P)a...);
}

template <class T> struct Trial {
  T input[3 * SIZE], *a, *b, *c;
  const T zero = 0, two = 2, three = 3;

  // Prints a checksum of all three arrays, and restores them.
  void show(const char *what, cublasStatus_t status) {
    T out[3 * SIZE];
    cublasGetVectorAsync(3 * SIZE, sizeof(T), a, 1, out, 1, 0);
    cudaDeviceSynchronize();
    cublasSetMatrixAsync(SIZE, 3, sizeof(T), input, SIZE, a, SIZE, 0);
    unsigned sum = 0;
    for (T v : out) sum = sum * 31 + (int)v;
    printf("%s: %d %08x\n", what, status, sum);
  }

  void vectors() {
    show("scal", BLAS(scal, 20, &three, a, 2));
    show("scal by 0", BLAS(scal, 20, &zero, a, 1));
    show("copy", BLAS(copy, 20, a, 2, b, -3));
    show("swap", BLAS(swap, 20, a, -1, b, 3));
    show("rot", BLAS(rot, 20, a, 1, b, 2, &two, &three));
    T norm, sum;
    int most, least;
    BLAS(nrm2, 50, a, 2, &norm);
    BLAS(asum, 50, a, 3, &sum);
    INDEX(amax, 50, a + 2, 2, &most);
    INDEX(amin, 50, a + 2, 3, &least);
    printf("nrm2 %.3f asum %.1f amax %d amin %d\n", norm, sum, most, least);

    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    show("scal from the device", BLAS(scal, 20, c, a, 1));
    show("asum to the device", BLAS(asum, 20, a, 1, c));
    INDEX(amax, 50, a + 2, 2, c);
    cudaMemcpy(&most, c, sizeof most, cudaMemcpyDeviceToHost);
    printf("amax to the device %d\n", most);
    show("copy over it", BLAS(copy, 1, a, 1, c, 1));
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST);
  }

  void triangles(cublasFillMode_t fill) {
    show("symv", BLAS(symv, fill, 7, &two, a, LD, b, 2, &three, c, -1));
    for (auto side : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT})
      show("symm", BLAS(symm, side, fill, 5, 7, &two, a, LD, b, 8, &three, c, 6));
    for (auto op : {CUBLAS_OP_N, CUBLAS_OP_T}) {
      show("syrk", BLAS(syrk, fill, op, 5, 7, &two, a, LD, &three, c, 6));
      show("syrk beta 0", BLAS(syrk, fill, op, 5, 7, &two, a, LD, &zero, c, 6));
      for (auto diagonal : {CUBLAS_DIAG_UNIT, CUBLAS_DIAG_NON_UNIT}) {
        show("trsv", BLAS(trsv, fill, op, diagonal, 5, a, LD, b, 2));
        for (auto side : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT})
          show("trsm", BLAS(trsm, side, fill, op, diagonal, 4, 5, &two, a, LD, b, 6));
      }
    }
  }

  void matrices() {
    const auto N = CUBLAS_OP_N, X = CUBLAS_OP_T;
    show("ger", BLAS(ger, 5, 7, &two, b, 2, c, -1, a, LD));
    show("geam", BLAS(geam, N, X, 5, 7, &two, a, LD, &three, b, 8, c, 6));
    show("geam transposing", BLAS(geam, X, N, 5, 7, &two, a, LD, &zero, nullptr, 5, c, 6));
    show("geam in place", BLAS(geam, N, X, 5, 7, &two, c, 6, &three, b, 8, c, 6));
    T *pointers[] = {a, a + 70, b + 90, b, c + 100, c}, **batch;
    cudaMalloc(&batch, sizeof pointers);
    cublasSetVectorAsync(6, sizeof(T *), pointers, 1, batch, 1, 0);
    show("gemmBatched", BLAS(gemmBatched, N, X, 5, 7, 4, &two, batch, LD, batch + 2, 8, &three, batch + 4, 6, 2));
    cudaFree(batch);
  }

  // Only the triangle that a routine names need hold anything.
  void halfWritten() {
    T *product, column[4];
    cudaMalloc(&product, 16 * sizeof(T));
    BLAS(syrk, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, 4, 7, &two, a, LD, &zero, product, 4);
    show("symv of a triangle", BLAS(symv, CUBLAS_FILL_MODE_LOWER, 4, &two, product, 4, b, 1, &zero, c, 1));
    cublasGetMatrixAsync(4, 1, sizeof(T), product, 4, column, 4, 0);
    cudaDeviceSynchronize();
    printf("first column %.0f %.0f\n", column[0], column[3]);
    cudaFree(product);
  }

  void run() {
    for (int i = 0; i < 3 * SIZE; i++) input[i] = (i * i + i / 7) % 11 - 4;
    for (int i = 0; i < LD; i++) input[i * (LD + 1)] = i % 2 ? 1 : -1;
    cudaMalloc(&a, sizeof input);
    b = a + SIZE;
    c = b + SIZE;
    cudaMemcpy(a, input, sizeof input, cudaMemcpyHostToDevice);
    vectors();
    triangles(CUBLAS_FILL_MODE_LOWER);
    triangles(CUBLAS_FILL_MODE_UPPER);
    matrices();
    halfWritten();
    cudaFree(a);
  }
};

int main() {
  int version = 0;
  cublasCreate(&handle);
  cublasGetVersion(handle, &version);
  printf("version matches: %d\n", version / 10000 == CUBLAS_VER_MAJOR);
  Trial<float>().run();
  Trial<double>().run();
  cublasDestroy(handle);
}
