// The routines that add matrices: ger, A += alpha x y', and geam, C = alpha op(A) + beta op(B).
#include "shim/cublas/blas.h"

typedef struct {
    BlasRoutine routine;
    int m, n;
    BlasOperand x, y, a;
    BlasScalar alpha;
} Ger;

static void run_ger(void *data) {
    const Ger *ger = data;
    const BlasRoutine *routine = &ger->routine;
    const double alpha = blas_scalar_value(routine, ger->alpha);
    g_auto(RowsMapping) x =
        blas_map_vector(routine, ger->x.start, ger->m, ger->x.step, ACCESS_READ);
    g_auto(RowsMapping) y =
        blas_map_vector(routine, ger->y.start, ger->n, ger->y.step, ACCESS_READ);
    g_auto(RowsMapping) a =
        blas_map_operated(routine, ger->a, AS_IS, ger->m, ger->n, ACCESS_ATOMIC);
    COMPUTE(ger, ger, CblasColMajor, ger->m, ger->n, (Real)alpha, x.data, ger->x.step, y.data,
            ger->y.step, a.data, ger->a.step);
}

static BlasStatus submit_ger(const BlasHandle *handle, const char *name, Ger ger) {
    const int illegal = FIRST_ILLEGAL([1] = ger.m < 0, [2] = ger.n < 0, [5] = ger.x.step == 0,
                                      [7] = ger.y.step == 0, [9] = blas_is_short(ger.a, ger.m));
    if (illegal)
        return blas_illegal_value(name, illegal);
    if (ger.m == 0 || ger.n == 0)
        return CUBLAS_STATUS_SUCCESS;
    return blas_take_scalar(handle, &ger.routine, &ger.alpha)
               ? blas_submit(handle, run_ger, &ger.routine, sizeof ger)
               : CUBLAS_STATUS_INVALID_VALUE;
}

typedef struct {
    BlasOperation operation;
    BlasScalar factor;
    BlasOperand matrix;
} GeamTerm;

typedef struct {
    BlasRoutine routine;
    int m, n;
    GeamTerm a, b;
    BlasOperand c;
} Geam;

// A term whose factor is zero is not read.
static RowsMapping map_term(const Geam *geam, const GeamTerm *term, double factor) {
    if (factor == 0)
        return (RowsMapping){0};
    return blas_map_operated(&geam->routine, term->matrix, term->operation, geam->m, geam->n,
                             ACCESS_READ);
}

static double element_of(const Geam *geam, const GeamTerm *term, const void *data, int64_t row,
                         int64_t column) {
    const int64_t leading = term->matrix.step;
    const int64_t index =
        term->operation == AS_IS ? row + column * leading : column + row * leading;
    return data ? blas_load(geam->routine.precision, data, index) : 0;
}

static void run_geam(void *data) {
    const Geam *geam = data;
    const double alpha = blas_scalar_value(&geam->routine, geam->a.factor);
    const double beta = blas_scalar_value(&geam->routine, geam->b.factor);
    g_auto(RowsMapping) a = map_term(geam, &geam->a, alpha);
    g_auto(RowsMapping) b = map_term(geam, &geam->b, beta);
    g_auto(RowsMapping) c =
        blas_map_operated(&geam->routine, geam->c, AS_IS, geam->m, geam->n, ACCESS_WRITE);
    for (int64_t column = 0; column < geam->n && !device.fault; column++)
        for (int64_t row = 0; row < geam->m; row++)
            blas_store(geam->routine.precision, c.data, row + column * geam->c.step,
                       alpha * element_of(geam, &geam->a, a.data, row, column) +
                           beta * element_of(geam, &geam->b, b.data, row, column));
}

static bool is_short(const Geam *geam, const GeamTerm *term) {
    return blas_is_short(term->matrix, term->operation == AS_IS ? geam->m : geam->n);
}

// C may be one of the terms only if each element stays where it is.
static bool moves_in_place(const Geam *geam, const GeamTerm *term) {
    return term->matrix.start == geam->c.start &&
           (term->operation != AS_IS || term->matrix.step != geam->c.step);
}

static BlasStatus submit_geam(const BlasHandle *handle, const char *name, Geam geam) {
    const int illegal =
        FIRST_ILLEGAL([1] = geam.a.operation > CONJUGATED, [2] = geam.b.operation > CONJUGATED,
                      [3] = geam.m < 0, [4] = geam.n < 0, [7] = is_short(&geam, &geam.a),
                      [10] = is_short(&geam, &geam.b), [12] = blas_is_short(geam.c, geam.m));
    if (illegal)
        return blas_illegal_value(name, illegal);
    if (geam.m == 0 || geam.n == 0)
        return CUBLAS_STATUS_SUCCESS;
    if (moves_in_place(&geam, &geam.a) || moves_in_place(&geam, &geam.b)) {
        shim_explain(cudaErrorInvalidValue,
                     "C is also an input, which is transposed or has another leading dimension");
        return CUBLAS_STATUS_INVALID_VALUE;
    }
    if (!blas_take_scalar(handle, &geam.routine, &geam.a.factor) ||
        !blas_take_scalar(handle, &geam.routine, &geam.b.factor))
        return CUBLAS_STATUS_INVALID_VALUE;
    return blas_submit(handle, run_geam, &geam.routine, sizeof geam);
}

#define ROUTINES(letter, PRECISION)                                                              \
    BlasStatus cublas##letter##ger_v2(const BlasHandle *handle, int m, int n, const void *alpha, \
                                      const void *x, int x_increment, const void *y,             \
                                      int y_increment, void *a, int lda) {                       \
        const Ger ger = {{.precision = PRECISION},                                               \
                         m,                                                                      \
                         n,                                                                      \
                         {x, x_increment},                                                       \
                         {y, y_increment},                                                       \
                         {a, lda},                                                               \
                         SCALAR(alpha)};                                                         \
        return BLAS_CALL(handle, submit_ger(handle, #letter "GER", ger));                        \
    }                                                                                            \
    BlasStatus cublas##letter##geam(const BlasHandle *handle, BlasOperation a_operation,         \
                                    BlasOperation b_operation, int m, int n, const void *alpha,  \
                                    const void *a, int lda, const void *beta, const void *b,     \
                                    int ldb, void *c, int ldc) {                                 \
        const Geam geam = {{.precision = PRECISION},                                             \
                           m,                                                                    \
                           n,                                                                    \
                           {a_operation, SCALAR(alpha), {a, lda}},                               \
                           {b_operation, SCALAR(beta), {b, ldb}},                                \
                           {c, ldc}};                                                            \
        return BLAS_CALL(handle, submit_geam(handle, #letter "GEAM", geam));                     \
    }

ROUTINES(S, SINGLE)
ROUTINES(D, DOUBLE)
