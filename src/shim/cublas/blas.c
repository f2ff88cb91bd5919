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

BlasStatus blas_submit(const BlasHandle *handle, void (*run)(void *), const BlasRoutine *routine,
                       size_t size) {
    const Queue *queue = queue_from_handle(handle->stream);
    if (!queue || device.fault)
        return CUBLAS_STATUS_EXECUTION_FAILED;
    BlasRoutine *work = g_memdup2(routine, size);
    work->caller = shim_caller();
    return queue_submit(queue, (StreamWork){WORK_DEVICE, run, g_free, work}) == cudaSuccess
               ? CUBLAS_STATUS_SUCCESS
               : CUBLAS_STATUS_EXECUTION_FAILED;
}

bool blas_take_scalar(const BlasHandle *handle, const BlasRoutine *routine, BlasScalar *scalar) {
    if (!scalar->pointer)
        return !scalar->is_argument;
    if (!handle->scalars_on_device)
        *scalar = (BlasScalar){.value = blas_load(routine->precision, scalar->pointer, 0)};
    return true;
}

static RowsMapping map_operand(const BlasRoutine *routine, Rows elements, AccessKind kind,
                               const char *operand) {
    const uint64_t size = routine->precision;
    const Caller caller = {routine->caller.api, routine->caller.site, operand};
    RowsMapping mapping = transfer_map(
        (Rows){elements.address, elements.width * size, elements.pitch * size, elements.height},
        kind, caller);
    mapping.caller = routine->caller;
    return mapping;
}

double blas_scalar_value(const BlasRoutine *routine, BlasScalar scalar) {
    if (!scalar.pointer)
        return scalar.value;
    g_auto(RowsMapping) mapping =
        map_operand(routine, rows_flat((uint64_t)scalar.pointer, 1), ACCESS_READ, NULL);
    return mapping.data ? blas_load(routine->precision, mapping.data, 0) : 0;
}

RowsMapping blas_map_matrix(const BlasRoutine *routine, const void *start, int rows, int columns,
                            int leading, AccessKind kind) {
    g_autofree char *operand =
        g_strdup_printf("a %d x %d matrix with leading dimension %d", rows, columns, leading);
    return map_operand(routine, (Rows){(uint64_t)start, rows, leading, columns}, kind, operand);
}

RowsMapping blas_map_operated(const BlasRoutine *routine, BlasOperand matrix,
                              BlasOperation operation, int rows, int columns, AccessKind kind) {
    if (operation == AS_IS)
        return blas_map_matrix(routine, matrix.start, rows, columns, matrix.step, kind);
    return blas_map_matrix(routine, matrix.start, columns, rows, matrix.step, kind);
}

// With a negative increment, the same elements are taken from the far end.
RowsMapping blas_map_vector(const BlasRoutine *routine, const void *start, int count, int increment,
                            AccessKind kind) {
    g_autofree char *operand = g_strdup_printf("a vector of %d element%s with increment %d", count,
                                               count == 1 ? "" : "s", increment);
    return map_operand(
        routine, (Rows){(uint64_t)start, 1, MAX(abs(increment), 1), increment == 0 ? 1 : count},
        kind, operand);
}
