// The public functions of the host. Each checks its arguments, and hands what
// work there is to the best rung of its ladder.
#include "../batched/ladder.cuh"
#include "../dot/ladder.cuh"
#include "../fill/ladder.cuh"
#include "../igemm/ladder.cuh"
#include "arguments.cuh"

using namespace cudalab;

cublasStatus_t cudalab_sgemm_shared_b(
    cudalab_handle handle, cublasOperation_t transa, cublasOperation_t transb,
    int64_t m, int64_t n, int64_t k, float alpha, const float *a, int64_t lda,
    int64_t stride_a, const float *b, int64_t ldb, float beta, float *c,
    int64_t ldc, int64_t stride_c, int64_t batch_count) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  bool transpose_a = transa != CUBLAS_OP_N, transpose_b = transb != CUBLAS_OP_N;
  if (!is_operation(transa) || !is_operation(transb) || batch_count < 0 ||
      !is_matrix(m, k, lda, transpose_a) ||
      !is_matrix(k, n, ldb, transpose_b) || !is_matrix(m, n, ldc) ||
      !is_addressable(batch_count, m) ||
      !is_addressable(batch_count, stride_a) ||
      !is_addressable(batch_count, stride_c))
    return CUBLAS_STATUS_INVALID_VALUE;
  if (m == 0 || n == 0 || batch_count == 0)
    return CUBLAS_STATUS_SUCCESS;
  if (alpha == 0 || k == 0) // the product is 0, even if a factor is not finite
    alpha = k = 0;
  if (!is_array(c) || (k > 0 && (!is_array(a) || !is_array(b))))
    return CUBLAS_STATUS_INVALID_VALUE;
  return batched::resident_b::run(
      *handle, {transpose_a, transpose_b, m, n, k, alpha, a, lda, stride_a, b,
                ldb, beta, c, ldc, stride_c, batch_count});
}

cublasStatus_t cudalab_sdot(cudalab_handle handle, int64_t n, const float *x,
                            int64_t incx, const float *y, int64_t incy,
                            float *result) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!is_array(result) || (n > 0 && (!is_array(x) || !is_array(y))) ||
      !is_addressable(n, 1) || !is_addressable(n, incx) ||
      !is_addressable(n, incy))
    return CUBLAS_STATUS_INVALID_VALUE;
  if (n <= 0)
    return dot::clear(*handle, result);
  if (incx < 0)
    x -= (n - 1) * incx;
  if (incy < 0)
    y -= (n - 1) * incy;
  auto run = handle->allows_atomics ? dot::atomics::run : dot::one_launch::run;
  return run(*handle, {n, x, incx, y, incy, result});
}

cublasStatus_t cudalab_ifill(cudalab_handle handle, int64_t m, int64_t n,
                             int32_t value, int32_t *a, int64_t lda) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!is_matrix(m, n, lda))
    return CUBLAS_STATUS_INVALID_VALUE;
  if (m == 0 || n == 0)
    return CUBLAS_STATUS_SUCCESS;
  if (!is_array(a))
    return CUBLAS_STATUS_INVALID_VALUE;
  return fill::wide_stores::run(*handle, {m, n, value, a, lda});
}

cublasStatus_t cudalab_igemm(cudalab_handle handle, int64_t m, int64_t n,
                             int64_t k, const int32_t *a, int64_t lda,
                             const int32_t *b, int64_t ldb, int32_t *c,
                             int64_t ldc) {
  if (!handle)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!is_matrix(m, k, lda) || !is_matrix(k, n, ldb) || !is_matrix(m, n, ldc))
    return CUBLAS_STATUS_INVALID_VALUE;
  if (m == 0 || n == 0 || k == 0)
    return cudalab_ifill(handle, m, n, 0, c, ldc);
  if (!is_array(a) || !is_array(b) || !is_array(c))
    return CUBLAS_STATUS_INVALID_VALUE;

  return igemm::run_best(*handle,
                         {m, n, k, (const uint32_t *)a, lda,
                          (const uint32_t *)b, ldb, (uint32_t *)c, ldc});
}
