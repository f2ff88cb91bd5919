// C = alpha op(A) op(B) + beta C, alone and in batches.
#include "shim/cublas/blas.h"

typedef struct {
    const uint8_t *start;
    int leading;
    int64_t stride; // in elements, from one matrix of a batch to the next
} Matrix;

typedef struct {
    Routine routine;
    Operation a_operation, b_operation;
    int m, n, k;
    Matrix a, b, c;
    int count;
    bool by_pointers; // each `start` is an array on the device, of a pointer to each matrix
    Scalar alpha, beta;
} Gemm;

static const void *start_of(const Gemm *gemm, Matrix matrix, int index) {
    const uint64_t start = (uint64_t)matrix.start;
    if (!gemm->by_pointers)
        return (const void *)(start + (uint64_t)(index * matrix.stride * gemm->routine.precision));
    g_auto(Loan) pointer =
        transfer_borrow(rows_flat(start + (uint64_t)index * sizeof(void *), sizeof(void *)),
                        ACCESS_READ, gemm->routine.caller);
    return pointer.data ? *(const void **)pointer.data : NULL;
}

static Loan borrow(const Gemm *gemm, Matrix matrix, int index, Operation operation, int rows,
                   int columns, AccessKind kind) {
    const Operand operand = {start_of(gemm, matrix, index), matrix.leading};
    return blas_borrow_operated(&gemm->routine, operand, operation, rows, columns, kind);
}

// With nothing to multiply, A and B are not read, and C is only scaled.
static void multiply(const Gemm *gemm, int index, double alpha, double beta) {
    const int k = alpha == 0 ? 0 : gemm->k;
    g_auto(Loan) a = k > 0
                         ? borrow(gemm, gemm->a, index, gemm->a_operation, gemm->m, k, ACCESS_READ)
                         : (Loan){0};
    g_auto(Loan) b = k > 0
                         ? borrow(gemm, gemm->b, index, gemm->b_operation, k, gemm->n, ACCESS_READ)
                         : (Loan){0};
    g_auto(Loan) c = borrow(gemm, gemm->c, index, AS_IS, gemm->m, gemm->n, blas_output_kind(beta));
    COMPUTE(gemm, gemm, CblasColMajor, blas_transpose(gemm->a_operation),
            blas_transpose(gemm->b_operation), gemm->m, gemm->n, k, (Real)alpha, a.data,
            gemm->a.leading, b.data, gemm->b.leading, (Real)beta, c.data, gemm->c.leading);
}

static void run_gemm(void *data) {
    const Gemm *gemm = data;
    const double alpha = blas_scalar_value(&gemm->routine, gemm->alpha);
    const double beta = blas_scalar_value(&gemm->routine, gemm->beta);
    for (int index = 0; index < gemm->count && !device.fault; index++)
        multiply(gemm, index, alpha, beta);
}

enum { PARAMETER_LDA = 8, PARAMETER_LDB = 10, PARAMETER_LDC = 13 };

static int rows_of_a(const Gemm *gemm) {
    return gemm->a_operation == AS_IS ? gemm->m : gemm->k;
}

static int rows_of_b(const Gemm *gemm) {
    return gemm->b_operation == AS_IS ? gemm->k : gemm->n;
}

static void explain_leading(const Gemm *gemm, int parameter) {
    static const char FORMAT[] = "%s is %d, but each column of that matrix has %d elements";
    if (parameter == PARAMETER_LDA)
        shim_explain(cudaErrorInvalidValue, FORMAT, "lda", gemm->a.leading, rows_of_a(gemm));
    else if (parameter == PARAMETER_LDB)
        shim_explain(cudaErrorInvalidValue, FORMAT, "ldb", gemm->b.leading, rows_of_b(gemm));
    else if (parameter == PARAMETER_LDC)
        shim_explain(cudaErrorInvalidValue, FORMAT, "ldc", gemm->c.leading, gemm->m);
}

// The place in SGEMM's list of the first argument that is illegal, or 0.
static int first_illegal_parameter(const Gemm *gemm) {
    const bool illegal[BLAS_PLACES] = {
        [1] = (uint32_t)gemm->a_operation > CONJUGATED,
        [2] = (uint32_t)gemm->b_operation > CONJUGATED,
        [3] = gemm->m < 0,
        [4] = gemm->n < 0,
        [5] = gemm->k < 0,
        [PARAMETER_LDA] = gemm->a.leading < MAX(rows_of_a(gemm), 1),
        [PARAMETER_LDB] = gemm->b.leading < MAX(rows_of_b(gemm), 1),
        [PARAMETER_LDC] = gemm->c.leading < MAX(gemm->m, 1),
        [14] = gemm->count < 0,
    };
    return blas_first_illegal(illegal);
}

static BlasStatus submit(const Handle *handle, const char *name, Gemm gemm, const void *alpha,
                         const void *beta) {
    const int illegal = first_illegal_parameter(&gemm);
    if (illegal > 0) {
        explain_leading(&gemm, illegal);
        return blas_illegal_value(name, illegal);
    }
    if (gemm.m == 0 || gemm.n == 0 || gemm.count == 0)
        return CUBLAS_STATUS_SUCCESS;
    gemm.alpha = SCALAR(alpha);
    gemm.beta = SCALAR(beta);
    if (!blas_take_scalar(handle, &gemm.routine, &gemm.alpha) ||
        !blas_take_scalar(handle, &gemm.routine, &gemm.beta))
        return CUBLAS_STATUS_INVALID_VALUE;
    const bool multiplies = gemm.k > 0 && (gemm.alpha.pointer || gemm.alpha.value != 0);
    if (!gemm.c.start || (multiplies && (!gemm.a.start || !gemm.b.start)))
        return CUBLAS_STATUS_INVALID_VALUE;
    return blas_submit(handle, run_gemm, &gemm.routine, sizeof gemm);
}

// The work for one of the entry points below, from its arguments.
#define GEMM(PRECISION, a_stride, b_stride, c_stride, batch) \
    ((Gemm){{.precision = PRECISION},                        \
            a_operation,                                     \
            b_operation,                                     \
            m,                                               \
            n,                                               \
            k,                                               \
            {a, lda, a_stride},                              \
            {b, ldb, b_stride},                              \
            {c, ldc, c_stride},                              \
            .count = batch})

#define GEMMS(letter, PRECISION)                                                                   \
    BlasStatus cublas##letter##gemm_v2(const Handle *handle, Operation a_operation,                \
                                       Operation b_operation, int m, int n, int k,                 \
                                       const void *alpha, const void *a, int lda, const void *b,   \
                                       int ldb, const void *beta, void *c, int ldc) {              \
        return BLAS_CALL(                                                                          \
            handle, submit(handle, #letter "GEMM", GEMM(PRECISION, 0, 0, 0, 1), alpha, beta));     \
    }                                                                                              \
    BlasStatus cublas##letter##gemmBatched(                                                        \
        const Handle *handle, Operation a_operation, Operation b_operation, int m, int n, int k,   \
        const void *alpha, const void *a, int lda, const void *b, int ldb, const void *beta,       \
        const void *c, int ldc, int count) {                                                       \
        Gemm gemm = GEMM(PRECISION, 0, 0, 0, count);                                               \
        gemm.by_pointers = true;                                                                   \
        return BLAS_CALL(handle, submit(handle, #letter "gemmBatched", gemm, alpha, beta));        \
    }                                                                                              \
    BlasStatus cublas##letter##gemmStridedBatched(                                                 \
        const Handle *handle, Operation a_operation, Operation b_operation, int m, int n, int k,   \
        const void *alpha, const void *a, int lda, int64_t a_stride, const void *b, int ldb,       \
        int64_t b_stride, const void *beta, void *c, int ldc, int64_t c_stride, int count) {       \
        const Gemm gemm = GEMM(PRECISION, a_stride, b_stride, c_stride, count);                    \
        return BLAS_CALL(handle, submit(handle, #letter "gemmStridedBatched", gemm, alpha, beta)); \
    }

GEMMS(S, SINGLE)
GEMMS(D, DOUBLE)
