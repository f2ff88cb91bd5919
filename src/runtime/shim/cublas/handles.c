// cuBLAS's handles and their settings, its statuses' names, and its helpers for copying.
#include "shim/copy.h"
#include "shim/cublas/blas.h"
#include "wire/status.h"

static const char *or_unknown(const char *text) {
    return text ? text : "unknown cuBLAS status";
}

const char *cublasGetStatusName(int status) {
    return or_unknown(status_name(STATUS_CUBLAS, status));
}

const char *cublasGetStatusString(int status) {
    return or_unknown(status_string(STATUS_CUBLAS, status));
}

#define BLAS_ANSWER(pointer, value) \
    (ANSWER(pointer, value) == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE)

BlasStatus cublasCreate_v2(Handle **handle) {
    blas_enter();
    // With several threads, the order of a sum would depend on the computer.
    openblas_set_num_threads(1);
    return blas_leave(device.fault ? CUBLAS_STATUS_NOT_INITIALIZED
                                   : BLAS_ANSWER(handle, g_new0(Handle, 1)));
}

BlasStatus cublasDestroy_v2(Handle *handle) {
    return BLAS_CALL(handle, (shim_synchronise(), g_free(handle), CUBLAS_STATUS_SUCCESS));
}

BlasStatus cublasSetStream_v2(Handle *handle, void *stream) {
    return BLAS_CALL(handle, (handle->stream = stream, CUBLAS_STATUS_SUCCESS));
}

BlasStatus cublasGetStream_v2(const Handle *handle, void **stream) {
    return BLAS_CALL(handle, BLAS_ANSWER(stream, handle->stream));
}

BlasStatus cublasSetPointerMode_v2(Handle *handle, uint32_t mode) {
    return BLAS_CALL(handle, mode <= 1 ? (handle->scalars_on_device = mode, CUBLAS_STATUS_SUCCESS)
                                       : CUBLAS_STATUS_INVALID_VALUE);
}

BlasStatus cublasGetPointerMode_v2(const Handle *handle, uint32_t *mode) {
    return BLAS_CALL(handle, BLAS_ANSWER(mode, handle->scalars_on_device));
}

// A mode only allows less precision, so full precision meets any of them.
BlasStatus cublasSetMathMode(Handle *handle, int mode) {
    return BLAS_CALL(handle, (handle->math_mode = mode, CUBLAS_STATUS_SUCCESS));
}

BlasStatus cublasGetMathMode(const Handle *handle, int *mode) {
    return BLAS_CALL(handle, BLAS_ANSWER(mode, handle->math_mode));
}

typedef struct {
    const void *start;
    int leading;
} Columns;

static BlasStatus copy_matrix(int rows, int columns, int size, Columns from, Columns to,
                              CopyKind kind) {
    if (rows < 0 || columns < 0 || size <= 0 || from.leading <= 0 || to.leading <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    const uint64_t width = (uint64_t)rows * (uint64_t)size;
    const Rows source = {(uint64_t)from.start, width, (uint64_t)from.leading * (uint64_t)size,
                         (uint64_t)columns};
    const Rows target = {(uint64_t)to.start, width, (uint64_t)to.leading * (uint64_t)size,
                         (uint64_t)columns};
    const bool copied =
        !device.fault && copy_rows(target, source, kind, timing_blocking()) == cudaSuccess;
    return copied ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

BlasStatus cublasSetMatrix(int rows, int columns, int size, const void *from, int from_leading,
                           void *to, int to_leading) {
    blas_enter();
    return blas_leave(copy_matrix(rows, columns, size, (Columns){from, from_leading},
                                  (Columns){to, to_leading}, COPY_HOST_TO_DEVICE));
}

BlasStatus cublasGetMatrix(int rows, int columns, int size, const void *from, int from_leading,
                           void *to, int to_leading) {
    blas_enter();
    return blas_leave(copy_matrix(rows, columns, size, (Columns){from, from_leading},
                                  (Columns){to, to_leading}, COPY_DEVICE_TO_HOST));
}

BlasStatus cublasSetVector(int count, int size, const void *from, int from_increment, void *to,
                           int to_increment) {
    return cublasSetMatrix(1, count, size, from, from_increment, to, to_increment);
}

BlasStatus cublasGetVector(int count, int size, const void *from, int from_increment, void *to,
                           int to_increment) {
    return cublasGetMatrix(1, count, size, from, from_increment, to, to_increment);
}
