// nvcc: -rdc=true -lcudadevrt -lcublas
// Gives device_sgemm and host cublasSgemm the same calls, good and bad, and
// demands the same status and the same C, the padding between columns included.
#include <initializer_list>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device_sgemm.cuh"

const int CAPACITY = 40 * 40; // floats in each matrix's buffer

struct Call {
  cublasOperation_t transa, transb;
  int m, n, k;
  int lda, ldb, ldc;
  float alpha, beta;
};

struct Job {
  Call call;
  float a[CAPACITY], b[CAPACITY], c[CAPACITY];
  cublasStatus_t status;
};

__global__ void run(Job *job) {
  const Call &call = job->call;
  job->status = device_sgemm(call.transa, call.transb, call.m, call.n, call.k,
                             &call.alpha, job->a, call.lda, job->b, call.ldb,
                             &call.beta, job->c, call.ldc);
}

static void require(bool success, const char *what) {
  if (!success) {
    fprintf(stderr, "cannot %s\n", what);
    exit(EXIT_FAILURE);
  }
}

static void copy(Job *to, const Job *from) {
  require(cudaMemcpy(to, from, sizeof(Job), cudaMemcpyDefault) == cudaSuccess,
          "copy a job");
}

// Small whole numbers make every sum exact. What a zero multiplies must not be
// read, so it is filled with NaNs, which would spread into the result.
static void fill(float *values, float factor) {
  for (int i = 0; i < CAPACITY; i++)
    values[i] = factor == 0 ? NAN : rand() % 17 - 8;
}

static bool same_c(const Job &ours, const Job &theirs, const Job &before) {
  for (int i = 0; i < CAPACITY; i++) {
    const Call &call = before.call;
    bool written = theirs.status == CUBLAS_STATUS_SUCCESS &&
                   i % call.ldc < call.m && i / call.ldc < call.n;
    if (written ? ours.c[i] != theirs.c[i]
                : memcmp(&ours.c[i], &before.c[i], sizeof(float)) != 0)
      return false;
  }
  return true;
}

static cublasHandle_t handle;
static Job *d_job;
static int calls, failures;

static void compare(const Call &call, cublasStatus_t expected) {
  static Job before, ours, theirs;
  before.call = call;
  fill(before.a, call.alpha);
  fill(before.b, call.alpha);
  fill(before.c, call.beta);

  copy(d_job, &before);
  run<<<1, 1>>>(d_job);
  require(cudaGetLastError() == cudaSuccess, "launch");
  copy(&ours, d_job);

  copy(d_job, &before);
  cublasStatus_t status = cublasSgemm(
      handle, call.transa, call.transb, call.m, call.n, call.k, &call.alpha,
      d_job->a, call.lda, d_job->b, call.ldb, &call.beta, d_job->c, call.ldc);
  copy(&theirs, d_job);
  theirs.status = status;

  calls++;
  if (ours.status == expected && status == expected &&
      same_c(ours, theirs, before))
    return;
  failures++;
  printf("differs: ops %d %d, %d x %d x %d, leading %d %d %d, alpha %g, beta "
         "%g: status %d, cuBLAS %d\n",
         call.transa, call.transb, call.m, call.n, call.k, call.lda, call.ldb,
         call.ldc, call.alpha, call.beta, ours.status, status);
}

// A call whose leading dimensions are `padding` above the least allowed.
static Call shaped(cublasOperation_t transa, cublasOperation_t transb, int m,
                   int n, int k, int padding) {
  int lda = max(1, transa == CUBLAS_OP_N ? m : k) + padding;
  int ldb = max(1, transb == CUBLAS_OP_N ? k : n) + padding;
  return {transa, transb, m, n, k, lda, ldb, max(1, m) + padding, 2, -0.5f};
}

static void compare_good_calls(cublasOperation_t transa,
                               cublasOperation_t transb) {
  const int shapes[][3] = {{1, 1, 1}, {16, 16, 16}, {17, 33, 5}, {37, 2, 19},
                           {0, 3, 3}, {3, 0, 3},    {3, 4, 0}};
  for (const int *shape : shapes)
    for (int padding : {0, 3})
      compare(shaped(transa, transb, shape[0], shape[1], shape[2], padding),
              CUBLAS_STATUS_SUCCESS);

  for (float alpha : {0.0f, 1.0f})
    for (float beta : {0.0f, 1.0f}) {
      Call call = shaped(transa, transb, 5, 7, 3, 1);
      call.alpha = alpha;
      call.beta = beta;
      compare(call, CUBLAS_STATUS_SUCCESS);
    }
}

// Spoils one argument at a time.
static void compare_bad_calls(cublasOperation_t transa,
                              cublasOperation_t transb) {
  const Call good = shaped(transa, transb, 5, 7, 3, 0);
  Call bad[] = {good, good, good, good, good, good, good, good};
  bad[0].transa = bad[1].transb = (cublasOperation_t)7;
  bad[2].m = bad[3].n = bad[4].k = -1;
  bad[5].lda--;
  bad[6].ldb--;
  bad[7].ldc--;
  for (const Call &call : bad)
    compare(call, CUBLAS_STATUS_INVALID_VALUE);
}

int main() {
  require(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS, "start cuBLAS");
  require(cudaMalloc(&d_job, sizeof(Job)) == cudaSuccess, "allocate");

  const cublasOperation_t ops[] = {CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C};
  for (cublasOperation_t transa : ops)
    for (cublasOperation_t transb : ops) {
      compare_good_calls(transa, transb);
      compare_bad_calls(transa, transb);
    }

  require(cudaFree(d_job) == cudaSuccess, "free");
  require(cublasDestroy(handle) == CUBLAS_STATUS_SUCCESS, "stop cuBLAS");
  printf("%d of %d calls match cublasSgemm\n", calls - failures, calls);
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
