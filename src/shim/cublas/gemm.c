// C = alpha op(A) op(B) + beta C, alone and in batches, and with elements of mixed types.
#include "shim/cublas/elements.h"

typedef struct {
    const uint8_t *start;
    int leading;
    int64_t stride; // in elements, from one matrix of a batch to the next
    DataType type;
} Matrix;

typedef struct {
    BlasRoutine routine;
    BlasOperation a_operation, b_operation;
    int m, n, k;
    Matrix a, b, c;
    int count;
    bool by_pointers; // each `start` is an array on the device, of a pointer to each matrix
    BlasScalar alpha, beta;
    DataType scalar_type;
    bool allows_tf32;
} Gemm;

static const void *start_of(const Gemm *gemm, Matrix matrix, int index) {
    const uint64_t start = (uint64_t)matrix.start;
    if (!gemm->by_pointers)
        return (const void *)(start +
                              (uint64_t)(index * matrix.stride * element_size(matrix.type)));
    g_auto(RowsMapping) pointer =
        transfer_map(rows_flat(start + (uint64_t)index * sizeof(void *), sizeof(void *)),
                     ACCESS_READ, gemm->routine.caller);
    return pointer.data ? *(const void **)pointer.data : NULL;
}

static StagedMatrix map_operand(const Gemm *gemm, Matrix matrix, int index, BlasOperation operation,
                                int rows, int columns, AccessKind kind) {
    const BlasOperand operand = {start_of(gemm, matrix, index), matrix.leading};
    return operation == AS_IS
               ? elements_stage(&gemm->routine, operand, matrix.type, rows, columns, kind)
               : elements_stage(&gemm->routine, operand, matrix.type, columns, rows, kind);
}

// With nothing to multiply, A and B are not read, and C is only scaled.
static void multiply(const Gemm *gemm, int index, double alpha, double beta) {
    const int k = alpha == 0 ? 0 : gemm->k;
    g_auto(StagedMatrix) a =
        k > 0 ? map_operand(gemm, gemm->a, index, gemm->a_operation, gemm->m, k, ACCESS_READ)
              : (StagedMatrix){.leading = gemm->a.leading};
    g_auto(StagedMatrix) b =
        k > 0 ? map_operand(gemm, gemm->b, index, gemm->b_operation, k, gemm->n, ACCESS_READ)
              : (StagedMatrix){.leading = gemm->b.leading};
    g_auto(StagedMatrix) c =
        map_operand(gemm, gemm->c, index, AS_IS, gemm->m, gemm->n, blas_output_kind(beta));
    COMPUTE(gemm, gemm, CblasColMajor, blas_transpose(gemm->a_operation),
            blas_transpose(gemm->b_operation), gemm->m, gemm->n, k, (Real)alpha, a.values,
            a.leading, b.values, b.leading, (Real)beta, c.values, c.leading);
}

static void run_gemm(void *data) {
    const Gemm *gemm = data;
    const double alpha = element_scalar_value(&gemm->routine, gemm->scalar_type, gemm->alpha);
    const double beta = element_scalar_value(&gemm->routine, gemm->scalar_type, gemm->beta);
    const double multiply_adds = (double)gemm->m * gemm->n * gemm->k * gemm->count;
    if (gemm->a.type == DATA_F64 || (gemm->a.type == DATA_F32 && !gemm->allows_tf32))
        blas_note_product(&gemm->routine, multiply_adds);
    else // tensor cores take as many bytes a cycle of any narrower type as of TF32
        timing_note_routine(ROUTINE_TENSOR_PRODUCT,
                            multiply_adds * element_size(gemm->a.type) / sizeof(float));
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

// How cuBLAS names a routine in an error message, and which arguments it counts beyond SGEMM's.
typedef struct {
    const char *name;
    bool has_types;
    bool has_strides;
} GemmSignature;

static BlasStatus submit(const BlasHandle *handle, GemmSignature signature, Gemm gemm,
                         const void *alpha, const void *beta) {
    const int illegal = first_illegal_parameter(&gemm);
    if (illegal > 0) {
        explain_leading(&gemm, illegal);
        // Each matrix's type comes before its leading dimension, and its stride after.
        const int matrices =
            (illegal >= PARAMETER_LDA) + (illegal >= PARAMETER_LDB) + (illegal >= PARAMETER_LDC);
        return blas_illegal_value(signature.name, illegal + matrices * signature.has_types +
                                                      MAX(matrices - 1, 0) * signature.has_strides);
    }
    if (gemm.m == 0 || gemm.n == 0 || gemm.count == 0)
        return CUBLAS_STATUS_SUCCESS;
    enum { MATH_MODE_MASK = 0xF, TF32_TENSOR_OP_MATH = 3 };
    gemm.allows_tf32 = (handle->math_mode & MATH_MODE_MASK) == TF32_TENSOR_OP_MATH;
    gemm.alpha = SCALAR(alpha);
    gemm.beta = SCALAR(beta);
    if (!element_take_scalar(handle, &gemm.routine, gemm.scalar_type, &gemm.alpha) ||
        !element_take_scalar(handle, &gemm.routine, gemm.scalar_type, &gemm.beta))
        return CUBLAS_STATUS_INVALID_VALUE;
    const bool multiplies = gemm.k > 0 && (gemm.alpha.pointer || gemm.alpha.value != 0);
    if (!gemm.c.start || (multiplies && (!gemm.a.start || !gemm.b.start)))
        return CUBLAS_STATUS_INVALID_VALUE;
    return blas_submit(handle, run_gemm, &gemm.routine, sizeof gemm);
}

// The work for one of the entry points below, from its arguments and types. Sums of integers are
// exact in double precision.
#define GEMM(A, B, C, SCALAR, a_stride, b_stride, c_stride, batch)                         \
    ((Gemm){{.precision = (SCALAR) == DATA_F64 || (SCALAR) == DATA_S32 ? DOUBLE : SINGLE}, \
            a_operation,                                                                   \
            b_operation,                                                                   \
            m,                                                                             \
            n,                                                                             \
            k,                                                                             \
            {a, lda, a_stride, A},                                                         \
            {b, ldb, b_stride, B},                                                         \
            {c, ldc, c_stride, C},                                                         \
            .count = batch,                                                                \
            .scalar_type = SCALAR})

#define GEMM_HEAD                                                                                 \
    const BlasHandle *handle, BlasOperation a_operation, BlasOperation b_operation, int m, int n, \
        int k, const void *alpha

#define GEMMS(letter, suffix, T)                                                                 \
    BlasStatus cublas##letter##gemm##suffix(GEMM_HEAD, const void *a, int lda, const void *b,    \
                                            int ldb, const void *beta, void *c, int ldc) {       \
        const Gemm gemm = GEMM(T, T, T, T, 0, 0, 0, 1);                                          \
        return BLAS_CALL(                                                                        \
            handle, submit(handle, (GemmSignature){.name = #letter "GEMM"}, gemm, alpha, beta)); \
    }                                                                                            \
    BlasStatus cublas##letter##gemmBatched(GEMM_HEAD, const void *a, int lda, const void *b,     \
                                           int ldb, const void *beta, const void *c, int ldc,    \
                                           int count) {                                          \
        Gemm gemm = GEMM(T, T, T, T, 0, 0, 0, count);                                            \
        gemm.by_pointers = true;                                                                 \
        return BLAS_CALL(handle, submit(handle, (GemmSignature){.name = #letter "gemmBatched"},  \
                                        gemm, alpha, beta));                                     \
    }                                                                                            \
    BlasStatus cublas##letter##gemmStridedBatched(                                               \
        GEMM_HEAD, const void *a, int lda, int64_t a_stride, const void *b, int ldb,             \
        int64_t b_stride, const void *beta, void *c, int ldc, int64_t c_stride, int count) {     \
        const Gemm gemm = GEMM(T, T, T, T, a_stride, b_stride, c_stride, count);                 \
        return BLAS_CALL(handle,                                                                 \
                         submit(handle, (GemmSignature){.name = #letter "gemmStridedBatched"},   \
                                gemm, alpha, beta));                                             \
    }

GEMMS(S, _v2, DATA_F32)
GEMMS(D, _v2, DATA_F64)
GEMMS(H, , DATA_F16)

// Whether cuBLAS has a kernel for these types.
static bool types_go_together(const Gemm *gemm) {
    const DataType in = gemm->a.type;
    const DataType out = gemm->c.type;
    if (gemm->b.type != in)
        return false;
    if (gemm->scalar_type == DATA_S32)
        return in == DATA_S8 && out == DATA_S32;
    if (gemm->scalar_type != DATA_F32)
        return in == gemm->scalar_type && out == in;
    return element_size(in) <= sizeof(float) && in != DATA_S32 &&
           (out == DATA_F32 || (out == in && in != DATA_S8));
}

static BlasStatus submit_mixed(const BlasHandle *handle, GemmSignature signature, Gemm gemm,
                               const void *alpha, const void *beta) {
    if (first_illegal_parameter(&gemm) == 0 && !types_go_together(&gemm)) {
        shim_explain(cudaErrorInvalidValue,
                     "cuBLAS has no product for these types of A, B, C and the computation");
        return CUBLAS_STATUS_NOT_SUPPORTED;
    }
    return submit(handle, signature, gemm, alpha, beta);
}

// cublasComputeType_t, or before CUDA 11 a cudaDataType. The fast kinds only allow less precision.
static DataType scalar_type_for(int computation) {
    enum { COMPUTE_16F = 64, COMPUTE_64F = 70, COMPUTE_32I = 72, COMPUTE_64F_EMULATED = 79 };
    if (computation < COMPUTE_16F)
        return (DataType)computation;
    const int plain = computation & ~1; // the pedantic kind follows each
    if (plain == COMPUTE_64F || computation == COMPUTE_64F_EMULATED)
        return DATA_F64;
    return plain == COMPUTE_16F ? DATA_F16 : plain == COMPUTE_32I ? DATA_S32 : DATA_F32;
}

#define TYPED(x) const void *x, DataType x##_type, int ld##x

BlasStatus cublasGemmEx(GEMM_HEAD, TYPED(a), TYPED(b), const void *beta, TYPED(c),
                        int computation) {
    const DataType scalar = scalar_type_for(computation);
    const Gemm gemm = GEMM(a_type, b_type, c_type, scalar, 0, 0, 0, 1);
    return BLAS_CALL(
        handle, submit_mixed(handle, (GemmSignature){"GEMM_EX ", true, false}, gemm, alpha, beta));
}

BlasStatus cublasSgemmEx(GEMM_HEAD, TYPED(a), TYPED(b), const void *beta, TYPED(c)) {
    const Gemm gemm = GEMM(a_type, b_type, c_type, DATA_F32, 0, 0, 0, 1);
    return BLAS_CALL(handle,
                     submit_mixed(handle, (GemmSignature){.name = "SGEMM_EX "}, gemm, alpha, beta));
}

BlasStatus cublasGemmBatchedEx(GEMM_HEAD, TYPED(a), TYPED(b), const void *beta, TYPED(c), int count,
                               int computation) {
    const DataType scalar = scalar_type_for(computation);
    Gemm gemm = GEMM(a_type, b_type, c_type, scalar, 0, 0, 0, count);
    gemm.by_pointers = true;
    return BLAS_CALL(
        handle, submit_mixed(handle, (GemmSignature){"GEMM_EX ", true, false}, gemm, alpha, beta));
}

BlasStatus cublasGemmStridedBatchedEx(GEMM_HEAD, TYPED(a), int64_t a_stride, TYPED(b),
                                      int64_t b_stride, const void *beta, TYPED(c),
                                      int64_t c_stride, int count, int computation) {
    const DataType scalar = scalar_type_for(computation);
    const Gemm gemm = GEMM(a_type, b_type, c_type, scalar, a_stride, b_stride, c_stride, count);
    return BLAS_CALL(
        handle, submit_mixed(handle, (GemmSignature){"GEMM_EX ", true, true}, gemm, alpha, beta));
}
