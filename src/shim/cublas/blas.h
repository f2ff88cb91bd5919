// The shim for libcublas: handles, scalars, and the work that a routine queues. cuBLAS checks sizes
// at once and pointers never, and so does this; the arithmetic is CBLAS's.
#pragma once

#include <cblas.h>

#include "shim/core/queue.h"
#include "timing/timing.h"

typedef enum {
#define STATUS(name, number, text) name = (number),
#include "wire/statuses/cublas.def"
#undef STATUS
} BlasStatus;

typedef struct {
    void *stream;
    bool scalars_on_device;
    int math_mode;
} BlasHandle;

// The size of an element.
typedef enum { SINGLE = sizeof(float), DOUBLE = sizeof(double) } Precision;

// cublasOperation_t. For real numbers CONJUGATED is the same as TRANSPOSED.
typedef enum { AS_IS, TRANSPOSED, CONJUGATED } BlasOperation;

// alpha or beta: the host's is read during the call, and the device's when the work runs.
typedef struct {
    const void *pointer; // NULL once the value is known
    double value;
    bool is_argument; // false where a routine has no such scalar
} BlasScalar;

#define SCALAR(argument) ((BlasScalar){.pointer = (argument), .is_argument = true})

// A matrix and its leading dimension, or a vector and its increment.
typedef struct {
    const void *start;
    int step;
} BlasOperand;

// The first member of each routine's work.
typedef struct {
    Precision precision;
    Caller caller;
} BlasRoutine;

void blas_enter(void);
BlasStatus blas_leave(BlasStatus status);

// The body of an entry point that takes a handle. `work` is an expression that gives the status.
#define BLAS_CALL(handle, work) \
    (blas_enter(), blas_leave((handle) ? (work) : CUBLAS_STATUS_NOT_INITIALIZED))

#define BLAS_SET_RESULT(pointer, value)                                \
    (SET_RESULT(pointer, value) == cudaSuccess ? CUBLAS_STATUS_SUCCESS \
                                               : CUBLAS_STATUS_INVALID_VALUE)

// Takes `[place] = whether the argument is illegal`, and gives the first place that is, or 0.
#define FIRST_ILLEGAL(...) blas_first_illegal((const bool[BLAS_PLACES]){__VA_ARGS__})
enum { BLAS_PLACES = 15 };
int blas_first_illegal(const bool illegal[static BLAS_PLACES]);

static inline bool blas_is_short(BlasOperand matrix, int rows) {
    return matrix.step < MAX(rows, 1);
}

// Says which argument is wrong, by its place in the Fortran routine, as cuBLAS does.
BlasStatus blas_illegal_value(const char *routine, int parameter);

// Queues a copy of the `size` bytes of work that start with `routine`.
BlasStatus blas_submit(const BlasHandle *handle, void (*run)(void *), const BlasRoutine *routine,
                       size_t size);

// Tells the time model that the running routine is a product of matrices.
static inline void blas_note_product(const BlasRoutine *routine, double multiply_adds) {
    timing_note_routine(routine->precision == DOUBLE ? ROUTINE_FP64_PRODUCT : ROUTINE_FP32_PRODUCT,
                        multiply_adds);
}

// Reads the scalar now if it is the host's. Returns false if its pointer is null.
bool blas_take_scalar(const BlasHandle *handle, const BlasRoutine *routine, BlasScalar *scalar);
double blas_scalar_value(const BlasRoutine *routine, BlasScalar scalar);

// These map an operand, so that the checks see the access and CBLAS can use the memory: a
// column-major matrix, and a vector whose elements lie `increment` apart.
RowsMapping blas_map_matrix(const BlasRoutine *routine, const void *start, int rows, int columns,
                            int leading, AccessKind kind);
RowsMapping blas_map_vector(const BlasRoutine *routine, const void *start, int count, int increment,
                            AccessKind kind);

// A matrix that has these rows and columns after the operation.
RowsMapping blas_map_operated(const BlasRoutine *routine, BlasOperand matrix,
                              BlasOperation operation, int rows, int columns, AccessKind kind);

// Calls CBLAS in the work's precision, unless mapping an operand has faulted. The arguments may
// name `Real`.
#define COMPUTE(work, name, ...)                                    \
    do {                                                            \
        if (!device.fault && (work)->routine.precision == SINGLE) { \
            typedef float Real G_GNUC_UNUSED;                       \
            cblas_s##name(__VA_ARGS__);                             \
        } else if (!device.fault) {                                 \
            typedef double Real G_GNUC_UNUSED;                      \
            cblas_d##name(__VA_ARGS__);                             \
        }                                                           \
    } while (0)

static inline double blas_load(Precision precision, const void *array, int64_t index) {
    return precision == SINGLE ? ((const float *)array)[index] : ((const double *)array)[index];
}

static inline void blas_store(Precision precision, void *array, int64_t index, double value) {
    if (precision == SINGLE)
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = value;
}

// An output is read too, unless beta is zero.
static inline AccessKind blas_output_kind(double beta) {
    return beta == 0 ? ACCESS_WRITE : ACCESS_ATOMIC;
}

static inline enum CBLAS_TRANSPOSE blas_transpose(BlasOperation operation) {
    return operation == AS_IS ? CblasNoTrans : CblasTrans;
}
