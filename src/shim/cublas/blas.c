#include "shim/cublas/blas.h"

#include <stdio.h>
#include <stdlib.h>

#include "shim/core/context.h"

void blas_enter(void) {
    shim_enter();
    context_start_runtime();
}

BlasStatus blas_leave(BlasStatus status) {
    shim_leave(STATUS_CUBLAS, (int)status);
    return status;
}

int blas_first_illegal(const bool illegal[static BLAS_PLACES]) {
    for (int place = 1; place < BLAS_PLACES; place++)
        if (illegal[place])
            return place;
    return 0;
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
    return queue_submit(queue, (StreamWork){WORK_DEVICE, run, g_free, work}) == cudaSuccess
               ? CUBLAS_STATUS_SUCCESS
               : CUBLAS_STATUS_EXECUTION_FAILED;
}

bool blas_take_scalar(const Handle *handle, const Routine *routine, Scalar *scalar) {
    if (!scalar->pointer)
        return !scalar->is_argument;
    if (!handle->scalars_on_device)
        *scalar = (Scalar){.value = blas_load(routine->precision, scalar->pointer, 0)};
    return true;
}

static RowsMapping borrow(const Routine *routine, Rows elements, AccessKind kind,
                          const char *operand) {
    const uint64_t size = routine->precision;
    const Caller caller = {routine->caller.api, routine->caller.site, operand};
    RowsMapping mapping = transfer_map(
        (Rows){elements.address, elements.width * size, elements.pitch * size, elements.height},
        kind, caller);
    mapping.caller = routine->caller;
    return mapping;
}

double blas_scalar_value(const Routine *routine, Scalar scalar) {
    if (!scalar.pointer)
        return scalar.value;
    g_auto(RowsMapping) mapping =
        borrow(routine, rows_flat((uint64_t)scalar.pointer, 1), ACCESS_READ, NULL);
    return mapping.data ? blas_load(routine->precision, mapping.data, 0) : 0;
}

RowsMapping blas_borrow_matrix(const Routine *routine, const void *start, int rows, int columns,
                               int leading, AccessKind kind) {
    g_autofree char *operand =
        g_strdup_printf("a %d x %d matrix with leading dimension %d", rows, columns, leading);
    return borrow(routine, (Rows){(uint64_t)start, rows, leading, columns}, kind, operand);
}

RowsMapping blas_borrow_operated(const Routine *routine, Operand matrix, Operation operation,
                                 int rows, int columns, AccessKind kind) {
    if (operation == AS_IS)
        return blas_borrow_matrix(routine, matrix.start, rows, columns, matrix.step, kind);
    return blas_borrow_matrix(routine, matrix.start, columns, rows, matrix.step, kind);
}

// With a negative increment, the same elements are taken from the far end.
RowsMapping blas_borrow_vector(const Routine *routine, const void *start, int count, int increment,
                               AccessKind kind) {
    g_autofree char *operand = g_strdup_printf("a vector of %d element%s with increment %d", count,
                                               count == 1 ? "" : "s", increment);
    return borrow(routine,
                  (Rows){(uint64_t)start, 1, MAX(abs(increment), 1), increment == 0 ? 1 : count},
                  kind, operand);
}
