// nvcc: -lcublas
// Probes the arguments of cuBLAS's routines other than gemm, gemv, dot and axpy.
#include <cstdio>
#include <cublas_v2.h>
#include <initializer_list>

const int SIZE = 256;
static float input[3 * SIZE], *a, *b, *c;

// Prints a checksum of all three arrays, and restores them.
static void show(const char *what, cublasStatus_t s) {
  static float out[3 * SIZE];
  cudaMemcpy(out, a, sizeof out, cudaMemcpyDeviceToHost);
  cudaMemcpy(a, input, sizeof input, cudaMemcpyHostToDevice);
  unsigned sum = 0;
  for (float v : out) sum = sum * 31 + (int)v;
  printf("%s: %s %08x\n", what, cublasGetStatusName(s), sum);
}
#define TRY(call) show(#call, cublas##call)

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T, BAD_OP = (cublasOperation_t)7;
  const auto LOWER = CUBLAS_FILL_MODE_LOWER, FULL = CUBLAS_FILL_MODE_FULL;
  const auto LEFT = CUBLAS_SIDE_LEFT, RIGHT = CUBLAS_SIDE_RIGHT, BAD_SIDE = (cublasSideMode_t)7;
  const auto UNIT = CUBLAS_DIAG_UNIT, BAD_DIAG = (cublasDiagType_t)7;
  const float scalars[] = {0, 2}, *zero = scalars, *two = scalars + 1;
  for (int i = 0; i < 3 * SIZE; i++) input[i] = (i * i + i / 7) % 11 - 4;
  cudaMalloc(&a, sizeof input);
  b = a + SIZE, c = b + SIZE;
  cudaMemcpy(a, input, sizeof input, cudaMemcpyHostToDevice);
  float *pointers[] = {a, b, c}, **p;
  cudaMalloc(&p, sizeof pointers);
  cudaMemcpy(p, pointers, sizeof pointers, cudaMemcpyHostToDevice);
  cublasHandle_t h;
  int version;
  TRY(Create(&h));
  TRY(GetVersion(nullptr, &version));
  TRY(GetVersion(h, nullptr));

  for (int n : {8, 0, -1})
    for (int step : {1, 0, -2}) {
      if (n < 8 && step < 1) continue;
      float norm = -9, sum = -9;
      int most = -9, least = -9;
      printf("n %d step %d\n", n, step);
      TRY(Sscal(h, n, two, a, step));
      TRY(Scopy(h, n, a, step, b, 1));
      TRY(Snrm2(h, n, a, step, &norm));
      TRY(Sasum(h, n, a, step, &sum));
      TRY(Isamax(h, n, a, step, &most));
      TRY(Isamin(h, n, a, step, &least));
      printf("%.3f %.1f %d %d\n", norm, sum, most, least);
    }
  TRY(Sswap(h, -1, a, 1, b, 1));
  TRY(Srot(h, -1, a, 1, b, 1, two, two));

  TRY(Sger(h, -1, 5, two, b, 1, c, 1, a, 4));
  TRY(Sger(h, 4, -1, two, b, 1, c, 1, a, 4));
  TRY(Sger(h, 4, 5, two, b, 0, c, 1, a, 4));
  TRY(Sger(h, 4, 5, two, b, 1, c, 0, a, 4));
  TRY(Sger(h, 4, 5, two, b, 1, c, 1, a, 3));
  TRY(Sger(h, 0, 5, two, b, 1, c, 1, a, 1));

  TRY(Ssymv(h, FULL, 4, two, a, 4, b, 1, two, c, 1));
  TRY(Ssymv(h, LOWER, -1, two, a, 4, b, 1, two, c, 1));
  TRY(Ssymv(h, LOWER, 4, two, a, 3, b, 1, two, c, 1));
  TRY(Ssymv(h, LOWER, 4, two, a, 4, b, 0, two, c, 1));
  TRY(Ssymv(h, LOWER, 4, two, a, 4, b, 1, two, c, 0));
  TRY(Ssymv(h, LOWER, 4, zero, a, 4, b, 1, two, c, 1));

  TRY(Strsv(h, FULL, N, UNIT, 4, a, 4, b, 1));
  TRY(Strsv(h, LOWER, BAD_OP, UNIT, 4, a, 4, b, 1));
  TRY(Strsv(h, LOWER, N, BAD_DIAG, 4, a, 4, b, 1));
  TRY(Strsv(h, LOWER, N, UNIT, -1, a, 4, b, 1));
  TRY(Strsv(h, LOWER, N, UNIT, 4, a, 3, b, 1));
  TRY(Strsv(h, LOWER, N, UNIT, 4, a, 4, b, 0));

  TRY(Ssyrk(h, FULL, N, 4, 5, two, a, 4, two, c, 4));
  TRY(Ssyrk(h, LOWER, BAD_OP, 4, 5, two, a, 5, two, c, 4));
  TRY(Ssyrk(h, LOWER, N, -1, 5, two, a, 4, two, c, 4));
  TRY(Ssyrk(h, LOWER, N, 4, -1, two, a, 4, two, c, 4));
  TRY(Ssyrk(h, LOWER, T, 4, 5, two, a, 4, two, c, 4));
  TRY(Ssyrk(h, LOWER, N, 4, 5, two, a, 4, two, c, 3));
  TRY(Ssyrk(h, LOWER, N, 4, 0, two, a, 4, two, c, 4));

  TRY(Ssymm(h, BAD_SIDE, LOWER, 4, 5, two, a, 5, b, 4, two, c, 4));
  TRY(Ssymm(h, LEFT, FULL, 4, 5, two, a, 4, b, 4, two, c, 4));
  TRY(Ssymm(h, LEFT, LOWER, -1, 5, two, a, 4, b, 4, two, c, 4));
  TRY(Ssymm(h, LEFT, LOWER, 4, -1, two, a, 4, b, 4, two, c, 4));
  TRY(Ssymm(h, RIGHT, LOWER, 4, 5, two, a, 4, b, 4, two, c, 4));
  TRY(Ssymm(h, LEFT, LOWER, 4, 5, two, a, 4, b, 3, two, c, 4));
  TRY(Ssymm(h, LEFT, LOWER, 4, 5, two, a, 4, b, 4, two, c, 3));
  TRY(Ssymm(h, LEFT, LOWER, 4, 5, zero, a, 4, b, 4, two, c, 4));

  TRY(Strsm(h, BAD_SIDE, LOWER, N, UNIT, 4, 5, two, a, 5, b, 4));
  TRY(Strsm(h, LEFT, FULL, N, UNIT, 4, 5, two, a, 4, b, 4));
  TRY(Strsm(h, LEFT, LOWER, BAD_OP, UNIT, 4, 5, two, a, 4, b, 4));
  TRY(Strsm(h, LEFT, LOWER, N, BAD_DIAG, 4, 5, two, a, 4, b, 4));
  TRY(Strsm(h, LEFT, LOWER, N, UNIT, -1, 5, two, a, 4, b, 4));
  TRY(Strsm(h, LEFT, LOWER, N, UNIT, 4, -1, two, a, 4, b, 4));
  TRY(Strsm(h, RIGHT, LOWER, N, UNIT, 4, 5, two, a, 4, b, 4));
  TRY(Strsm(h, LEFT, LOWER, N, UNIT, 4, 5, two, a, 4, b, 3));
  TRY(Strsm(h, LEFT, LOWER, N, UNIT, 4, 5, zero, a, 4, b, 4));

  TRY(Sgeam(h, BAD_OP, N, 4, 5, two, a, 5, two, b, 4, c, 4));
  TRY(Sgeam(h, N, BAD_OP, 4, 5, two, a, 4, two, b, 5, c, 4));
  TRY(Sgeam(h, N, N, -1, 5, two, a, 4, two, b, 4, c, 4));
  TRY(Sgeam(h, N, N, 4, -1, two, a, 4, two, b, 4, c, 4));
  TRY(Sgeam(h, T, N, 4, 5, two, a, 4, two, b, 4, c, 4));
  TRY(Sgeam(h, N, T, 4, 5, two, a, 4, two, b, 4, c, 4));
  TRY(Sgeam(h, N, T, 4, 5, two, a, 4, zero, b, 4, c, 4));
  TRY(Sgeam(h, N, N, 4, 5, two, a, 4, two, b, 4, c, 3));
  TRY(Sgeam(h, T, N, 4, 4, two, c, 4, two, b, 4, c, 4));
  TRY(Sgeam(h, N, N, 4, 4, two, a, 4, two, c, 5, c, 4));
  TRY(Sgeam(h, N, T, 4, 4, two, a, 4, zero, c, 4, c, 4));
  TRY(Sgeam(h, N, N, 4, 5, zero, a, 4, zero, b, 4, c, 4));

  TRY(SgemmBatched(h, N, N, 4, 5, 6, two, p, 3, p + 1, 6, two, p + 2, 4, 1));
  TRY(SgemmBatched(h, N, N, 4, 5, 6, two, p, 4, p + 1, 6, two, p + 2, 4, -1));
  TRY(SgemmBatched(h, N, N, 4, 5, 6, two, p, 4, p + 1, 6, two, p + 2, 4, 0));
  TRY(SetVectorAsync(4, 4, input, 0, a, 1, 0));

  // The array of pointers must be on the device too.
  float **q = pointers;
  printf("host array: %d\n", cublasSgemmBatched(h, N, N, 4, 5, 6, two, q, 4, q + 1, 6, two, q + 2, 4, 1));
  printf("then: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
