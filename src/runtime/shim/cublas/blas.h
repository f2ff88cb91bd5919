// The stand-in for libcublas: handles, scalars, and the work that a routine queues. cuBLAS checks
// sizes at once and pointers never, and so does this; the arithmetic is CBLAS's.
#pragma once

#include <cblas.h>

#include "shim/queue.h"

typedef enum {
#define STATUS(name, number, text) name = (number),
#include "wire/statuses/cublas.def"
#undef STATUS
} BlasStatus;

typedef struct {
    void *stream;
    bool scalars_on_device;
    int math_mode;
} Handle;

// The size of an element.
typedef enum { SINGLE = sizeof(float), DOUBLE = sizeof(double) } Precision;

// cublasOperation_t. For real numbers the last two are the same.
typedef enum { AS_IS, TRANSPOSED, CONJUGATED } Operation;

// alpha or beta: the host's is read during the call, and the device's when the work runs.
typedef struct {
    double value;
    const void *on_device;
} Scalar;

// The first member of each routine's work.
typedef struct {
    Precision precision;
    Caller caller;
} Routine;

void blas_enter(void);
BlasStatus blas_leave(BlasStatus status);

// The body of an entry point that takes a handle. `work` is an expression that gives the status.
#define BLAS_CALL(handle, work) \
    (blas_enter(), blas_leave((handle) ? (work) : CUBLAS_STATUS_NOT_INITIALIZED))

// Says which argument is wrong, by its place in the Fortran routine, as cuBLAS does.
BlasStatus blas_illegal_value(const char *routine, int parameter);

// Queues a copy of the `size` bytes of work that start with `routine`.
BlasStatus blas_submit(const Handle *handle, void (*run)(void *), const Routine *routine,
                       size_t size);

Scalar blas_scalar(const Handle *handle, Precision precision, const void *pointer);
double blas_scalar_value(const Routine *routine, Scalar scalar);

// A column-major matrix, and a vector whose elements lie `increment` apart.
Loan blas_borrow_matrix(const Routine *routine, const void *start, int rows, int columns,
                        int leading, AccessKind kind);
Loan blas_borrow_vector(const Routine *routine, const void *start, int count, int increment,
                        AccessKind kind);

// An output is read too, unless beta is zero.
static inline AccessKind blas_output_kind(double beta) {
    return beta == 0 ? ACCESS_WRITE : ACCESS_ATOMIC;
}

static inline enum CBLAS_TRANSPOSE blas_transpose(Operation operation) {
    return operation == AS_IS ? CblasNoTrans : CblasTrans;
}
