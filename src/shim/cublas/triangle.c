// The routines on symmetric and triangular matrices, of which only one triangle is ever touched:
// symv, symm, syrk, trsv and trsm.
#include "shim/cublas/blas.h"

// cublasFillMode_t, cublasSideMode_t and cublasDiagType_t.
typedef enum { LOWER, UPPER } BlasFill;
typedef enum { LEFT, RIGHT } BlasSide;
typedef enum { NON_UNIT, UNIT } Diagonal;

// Each routine uses the members that it has arguments for. Its vectors are `b` and `c`.
typedef struct {
    BlasRoutine routine;
    BlasSide side;
    BlasFill fill;
    BlasOperation operation;
    Diagonal diagonal;
    int m, n, k;
    BlasOperand a, b, c;
    BlasScalar alpha, beta;
} Triangular;

static int order_of(const Triangular *work) {
    return work->side == LEFT ? work->m : work->n;
}

// Only the triangle's part of each column is shown to the checks, since the rest may be
// uninitialised.
static RowsMapping map_triangle(const Triangular *work, BlasOperand matrix, AccessKind kind) {
    const int order = order_of(work);
    const uint64_t size = work->routine.precision;
    const Rows whole = {(uint64_t)matrix.start, (uint64_t)order * size,
                        (uint64_t)matrix.step * size, (uint64_t)order};
    if (!memory_find(whole.address, rows_span(whole)))
        return transfer_map(whole, kind, work->routine.caller);
    const int skipped = work->diagonal == UNIT;
    for (int column = 0; column < order; column++) {
        const int first = work->fill == LOWER ? column + skipped : 0;
        const int end = work->fill == LOWER ? order : column + 1 - skipped;
        const uint64_t start =
            whole.address + (uint64_t)column * whole.pitch + (uint64_t)first * size;
        if (first < end)
            transfer_map(rows_flat(start, (uint64_t)(end - first) * size), kind,
                         work->routine.caller);
    }
    return (RowsMapping){.data = rows_data(whole)};
}

static RowsMapping map_matrix(const Triangular *work, BlasOperand matrix, AccessKind kind) {
    return blas_map_matrix(&work->routine, matrix.start, work->m, work->n, matrix.step, kind);
}

static RowsMapping map_vector(const Triangular *work, BlasOperand vector, AccessKind kind) {
    return blas_map_vector(&work->routine, vector.start, work->m, vector.step, kind);
}

static enum CBLAS_UPLO fill_of(const Triangular *work) {
    return work->fill == LOWER ? CblasLower : CblasUpper;
}

static enum CBLAS_SIDE side_of(const Triangular *work) {
    return work->side == LEFT ? CblasLeft : CblasRight;
}

static enum CBLAS_DIAG diagonal_of(const Triangular *work) {
    return work->diagonal == UNIT ? CblasUnit : CblasNonUnit;
}

static void run_symv(void *data) {
    const Triangular *work = data;
    const double alpha = blas_scalar_value(&work->routine, work->alpha);
    const double beta = blas_scalar_value(&work->routine, work->beta);
    g_auto(RowsMapping) a = map_triangle(work, work->a, ACCESS_READ);
    g_auto(RowsMapping) x = map_vector(work, work->b, ACCESS_READ);
    g_auto(RowsMapping) y = map_vector(work, work->c, blas_output_kind(beta));
    COMPUTE(work, symv, CblasColMajor, fill_of(work), work->m, (Real)alpha, a.data, work->a.step,
            x.data, work->b.step, (Real)beta, y.data, work->c.step);
}

static void run_symm(void *data) {
    const Triangular *work = data;
    const double alpha = blas_scalar_value(&work->routine, work->alpha);
    const double beta = blas_scalar_value(&work->routine, work->beta);
    g_auto(RowsMapping) a = map_triangle(work, work->a, ACCESS_READ);
    g_auto(RowsMapping) b = map_matrix(work, work->b, ACCESS_READ);
    g_auto(RowsMapping) c = map_matrix(work, work->c, blas_output_kind(beta));
    blas_note_product(&work->routine,
                      (double)work->m * work->n * (work->side == LEFT ? work->m : work->n));
    COMPUTE(work, symm, CblasColMajor, side_of(work), fill_of(work), work->m, work->n, (Real)alpha,
            a.data, work->a.step, b.data, work->b.step, (Real)beta, c.data, work->c.step);
}

static void run_syrk(void *data) {
    const Triangular *work = data;
    const double alpha = blas_scalar_value(&work->routine, work->alpha);
    const double beta = blas_scalar_value(&work->routine, work->beta);
    const int k = alpha == 0 ? 0 : work->k;
    g_auto(RowsMapping) a =
        k > 0 ? blas_map_operated(&work->routine, work->a, work->operation, work->m, k, ACCESS_READ)
              : (RowsMapping){0};
    g_auto(RowsMapping) c = map_triangle(work, work->c, blas_output_kind(beta));
    blas_note_product(&work->routine, (double)work->m * work->m * k / 2);
    COMPUTE(work, syrk, CblasColMajor, fill_of(work), blas_transpose(work->operation), work->m, k,
            (Real)alpha, a.data, work->a.step, (Real)beta, c.data, work->c.step);
}

static void run_trsv(void *data) {
    const Triangular *work = data;
    g_auto(RowsMapping) a = map_triangle(work, work->a, ACCESS_READ);
    g_auto(RowsMapping) x = map_vector(work, work->b, ACCESS_ATOMIC);
    COMPUTE(work, trsv, CblasColMajor, fill_of(work), blas_transpose(work->operation),
            diagonal_of(work), work->m, a.data, work->a.step, x.data, work->b.step);
}

static void run_trsm(void *data) {
    const Triangular *work = data;
    const double alpha = blas_scalar_value(&work->routine, work->alpha);
    g_auto(RowsMapping) a =
        alpha != 0 ? map_triangle(work, work->a, ACCESS_READ) : (RowsMapping){0};
    g_auto(RowsMapping) b = map_matrix(work, work->b, blas_output_kind(alpha));
    blas_note_product(&work->routine,
                      (double)work->m * work->n * (work->side == LEFT ? work->m : work->n) / 2);
    COMPUTE(work, trsm, CblasColMajor, side_of(work), fill_of(work),
            blas_transpose(work->operation), diagonal_of(work), work->m, work->n, (Real)alpha,
            a.data, work->a.step, b.data, work->b.step);
}

static BlasStatus submit(const BlasHandle *handle, void (*run)(void *), Triangular *work) {
    if (work->m == 0 || work->n == 0)
        return CUBLAS_STATUS_SUCCESS;
    if (!blas_take_scalar(handle, &work->routine, &work->alpha) ||
        !blas_take_scalar(handle, &work->routine, &work->beta))
        return CUBLAS_STATUS_INVALID_VALUE;
    return blas_submit(handle, run, &work->routine, sizeof *work);
}

// Like GEMV, it prints nothing about a wrong argument.
static BlasStatus symv(const BlasHandle *handle, const char *name G_GNUC_UNUSED, Triangular work) {
    if (work.fill > UPPER || work.m < 0 || blas_is_short(work.a, work.m) || work.b.step == 0 ||
        work.c.step == 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    return submit(handle, run_symv, &work);
}

static BlasStatus symm(const BlasHandle *handle, const char *name, Triangular work) {
    const int illegal =
        FIRST_ILLEGAL([1] = work.side > RIGHT, [2] = work.fill > UPPER, [3] = work.m < 0,
                      [4] = work.n < 0, [7] = blas_is_short(work.a, order_of(&work)),
                      [9] = blas_is_short(work.b, work.m), [12] = blas_is_short(work.c, work.m));
    return illegal ? blas_illegal_value(name, illegal) : submit(handle, run_symm, &work);
}

static BlasStatus syrk(const BlasHandle *handle, const char *name, Triangular work) {
    const int rows = work.operation == AS_IS ? work.m : work.k;
    const int illegal = FIRST_ILLEGAL(
        [1] = work.fill > UPPER, [2] = work.operation > CONJUGATED, [3] = work.m < 0,
        [4] = work.k < 0, [7] = blas_is_short(work.a, rows), [10] = blas_is_short(work.c, work.m));
    return illegal ? blas_illegal_value(name, illegal) : submit(handle, run_syrk, &work);
}

static BlasStatus trsv(const BlasHandle *handle, const char *name, Triangular work) {
    const int illegal = FIRST_ILLEGAL([1] = work.fill > UPPER, [2] = work.operation > CONJUGATED,
                                      [3] = work.diagonal > UNIT, [4] = work.m < 0,
                                      [6] = blas_is_short(work.a, work.m), [8] = work.b.step == 0);
    return illegal ? blas_illegal_value(name, illegal) : submit(handle, run_trsv, &work);
}

static BlasStatus trsm(const BlasHandle *handle, const char *name, Triangular work) {
    const int illegal = FIRST_ILLEGAL(
        [1] = work.side > RIGHT, [2] = work.fill > UPPER, [3] = work.operation > CONJUGATED,
        [4] = work.diagonal > UNIT, [5] = work.m < 0, [6] = work.n < 0,
        [9] = blas_is_short(work.a, order_of(&work)), [11] = blas_is_short(work.b, work.m));
    return illegal ? blas_illegal_value(name, illegal) : submit(handle, run_trsm, &work);
}

#define CALL(function, name, PRECISION, ...) \
    BLAS_CALL(                               \
        handle,                              \
        function(handle, name,               \
                 (Triangular){               \
                     {.precision = PRECISION}, .fill = fill, .n = n, .a = {a, lda}, __VA_ARGS__}))

#define ROUTINES(letter, PRECISION)                                                                \
    BlasStatus cublas##letter##symv_v2(                                                            \
        const BlasHandle *handle, BlasFill fill, int n, const void *alpha, const void *a, int lda, \
        const void *x, int x_increment, const void *beta, void *y, int y_increment) {              \
        return CALL(symv, #letter "SYMV", PRECISION, .m = n, .b = {x, x_increment},                \
                    .c = {y, y_increment}, .alpha = SCALAR(alpha), .beta = SCALAR(beta));          \
    }                                                                                              \
    BlasStatus cublas##letter##symm_v2(                                                            \
        const BlasHandle *handle, BlasSide side, BlasFill fill, int m, int n, const void *alpha,   \
        const void *a, int lda, const void *b, int ldb, const void *beta, void *c, int ldc) {      \
        return CALL(symm, #letter "SYMM", PRECISION, .side = side, .m = m, .b = {b, ldb},          \
                    .c = {c, ldc}, .alpha = SCALAR(alpha), .beta = SCALAR(beta));                  \
    }                                                                                              \
    BlasStatus cublas##letter##syrk_v2(                                                            \
        const BlasHandle *handle, BlasFill fill, BlasOperation operation, int n, int k,            \
        const void *alpha, const void *a, int lda, const void *beta, void *c, int ldc) {           \
        return CALL(syrk, #letter "SYRK", PRECISION, .operation = operation, .m = n, .k = k,       \
                    .c = {c, ldc}, .alpha = SCALAR(alpha), .beta = SCALAR(beta));                  \
    }                                                                                              \
    BlasStatus cublas##letter##trsv_v2(const BlasHandle *handle, BlasFill fill,                    \
                                       BlasOperation operation, Diagonal diagonal, int n,          \
                                       const void *a, int lda, void *x, int x_increment) {         \
        return CALL(trsv, #letter "TRSV", PRECISION, .operation = operation, .diagonal = diagonal, \
                    .m = n, .b = {x, x_increment});                                                \
    }                                                                                              \
    BlasStatus cublas##letter##trsm_v2(const BlasHandle *handle, BlasSide side, BlasFill fill,     \
                                       BlasOperation operation, Diagonal diagonal, int m, int n,   \
                                       const void *alpha, const void *a, int lda, void *b,         \
                                       int ldb) {                                                  \
        return CALL(trsm, #letter "TRSM", PRECISION, .side = side, .operation = operation,         \
                    .diagonal = diagonal, .m = m, .b = {b, ldb}, .alpha = SCALAR(alpha));          \
    }

ROUTINES(S, SINGLE)
ROUTINES(D, DOUBLE)
