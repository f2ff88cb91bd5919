#include "shim/cublas/blas.h"

#include <stdio.h>
#include <stdlib.h>

#include "shim/context.h"

void blas_enter(void) {
    shim_enter();
    context_start_runtime();
}

BlasStatus blas_leave(BlasStatus status) {
    shim_leave(STATUS_CUBLAS, (int)status);
    return status;
}

BlasStatus blas_illegal_value(const char *routine, int parameter) {
    printf(" ** On entry to %-6s parameter number %d had an illegal value\n", routine, parameter);
    return CUBLAS_STATUS_INVALID_VALUE;
}

BlasStatus blas_submit(const Handle *handle, void (*run)(void *), const Routine *routine,
                       size_t size) {
    const Queue *queue = queue_named(handle->stream);
    if (!queue || device.fault)
        return CUBLAS_STATUS_EXECUTION_FAILED;
    Routine *work = g_memdup2(routine, size);
    work->caller = shim_caller();
    stream_submit(queue->stream, (Work){WORK_DEVICE, run, g_free, work});
    return CUBLAS_STATUS_SUCCESS;
}

static double value_at(Precision precision, const void *pointer) {
    return precision == SINGLE ? *(const float *)pointer : *(const double *)pointer;
}

Scalar blas_scalar(const Handle *handle, Precision precision, const void *pointer) {
    return handle->scalars_on_device ? (Scalar){.on_device = pointer}
                                     : (Scalar){.value = value_at(precision, pointer)};
}

double blas_scalar_value(const Routine *routine, Scalar scalar) {
    if (!scalar.on_device)
        return scalar.value;
    g_auto(Loan) loan = blas_borrow_vector(routine, scalar.on_device, 1, 1, ACCESS_READ);
    return loan.data ? value_at(routine->precision, loan.data) : 0;
}

Loan blas_borrow_matrix(const Routine *routine, const void *start, int rows, int columns,
                        int leading, AccessKind kind) {
    const uint64_t size = routine->precision;
    return transfer_borrow(
        (Rows){(uint64_t)start, (uint64_t)rows * size, (uint64_t)leading * size, (uint64_t)columns},
        kind, routine->caller);
}

// With a negative increment, the same elements are taken from the far end.
Loan blas_borrow_vector(const Routine *routine, const void *start, int count, int increment,
                        AccessKind kind) {
    return blas_borrow_matrix(routine, start, 1, increment == 0 ? 1 : count, MAX(abs(increment), 1),
                              kind);
}
