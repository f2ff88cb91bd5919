// y = alpha op(A) x + beta y.
#include "shim/cublas/blas.h"

typedef struct {
    BlasRoutine routine;
    BlasOperation operation;
    int m, n;
    const void *a;
    int lda;
    const void *x;
    int x_increment;
    void *y;
    int y_increment;
    BlasScalar alpha, beta;
} Gemv;

static void run_gemv(void *data) {
    const Gemv *gemv = data;
    const BlasRoutine *routine = &gemv->routine;
    const double alpha = blas_scalar_value(routine, gemv->alpha);
    const double beta = blas_scalar_value(routine, gemv->beta);
    const bool as_is = gemv->operation == AS_IS;
    g_auto(RowsMapping) a =
        blas_map_matrix(routine, gemv->a, gemv->m, gemv->n, gemv->lda, ACCESS_READ);
    g_auto(RowsMapping) x = blas_map_vector(routine, gemv->x, as_is ? gemv->n : gemv->m,
                                            gemv->x_increment, ACCESS_READ);
    g_auto(RowsMapping) y = blas_map_vector(routine, gemv->y, as_is ? gemv->m : gemv->n,
                                            gemv->y_increment, blas_output_kind(beta));
    COMPUTE(gemv, gemv, CblasColMajor, blas_transpose(gemv->operation), gemv->m, gemv->n,
            (Real)alpha, a.data, gemv->lda, x.data, gemv->x_increment, (Real)beta, y.data,
            gemv->y_increment);
}

// Unlike GEMM, it prints nothing about a wrong argument.
static BlasStatus submit(const BlasHandle *handle, Gemv gemv, const void *alpha, const void *beta) {
    if ((uint32_t)gemv.operation > CONJUGATED || gemv.m < 0 || gemv.n < 0 ||
        gemv.lda < MAX(gemv.m, 1) || gemv.x_increment == 0 || gemv.y_increment == 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (gemv.m == 0 || gemv.n == 0)
        return CUBLAS_STATUS_SUCCESS;
    gemv.alpha = SCALAR(alpha);
    gemv.beta = SCALAR(beta);
    if (!blas_take_scalar(handle, &gemv.routine, &gemv.alpha) ||
        !blas_take_scalar(handle, &gemv.routine, &gemv.beta))
        return CUBLAS_STATUS_INVALID_VALUE;
    return blas_submit(handle, run_gemv, &gemv.routine, sizeof gemv);
}

#define GEMV(letter, PRECISION)                                                                   \
    BlasStatus cublas##letter##gemv_v2(const BlasHandle *handle, BlasOperation operation, int m,  \
                                       int n, const void *alpha, const void *a, int lda,          \
                                       const void *x, int x_increment, const void *beta, void *y, \
                                       int y_increment) {                                         \
        const Gemv gemv = {{.precision = PRECISION},  operation, m, n, a, lda, x, x_increment, y, \
                           .y_increment = y_increment};                                           \
        return BLAS_CALL(handle, submit(handle, gemv, alpha, beta));                              \
    }

GEMV(S, SINGLE)
GEMV(D, DOUBLE)
