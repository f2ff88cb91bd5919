// cuBLAS's handles and their settings, its statuses' names, and its helpers for copying.
#include "shim/core/capture.h"
#include "shim/core/copy.h"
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

BlasStatus cublasCreate_v2(BlasHandle **handle) {
    blas_enter();
    if (capture_is_under_way())
        shim_unsupported("cublasCreate during a stream capture");
    // With several threads, the order of a sum would depend on the computer.
    openblas_set_num_threads(1);
    return blas_leave(device.fault ? CUBLAS_STATUS_NOT_INITIALIZED
                                   : BLAS_SET_RESULT(handle, g_new0(BlasHandle, 1)));
}

BlasStatus cublasDestroy_v2(BlasHandle *handle) {
    return BLAS_CALL(handle, (shim_synchronise(), g_free(handle), CUBLAS_STATUS_SUCCESS));
}

BlasStatus cublasSetStream_v2(BlasHandle *handle, void *stream) {
    return BLAS_CALL(handle, (handle->stream = stream, CUBLAS_STATUS_SUCCESS));
}

BlasStatus cublasGetStream_v2(const BlasHandle *handle, void **stream) {
    return BLAS_CALL(handle, BLAS_SET_RESULT(stream, handle->stream));
}

BlasStatus cublasSetPointerMode_v2(BlasHandle *handle, uint32_t mode) {
    return BLAS_CALL(handle, mode <= 1 ? (handle->scalars_on_device = mode, CUBLAS_STATUS_SUCCESS)
                                       : CUBLAS_STATUS_INVALID_VALUE);
}

BlasStatus cublasGetPointerMode_v2(const BlasHandle *handle, uint32_t *mode) {
    return BLAS_CALL(handle, BLAS_SET_RESULT(mode, handle->scalars_on_device));
}

// A mode only allows less precision, so full precision meets any of them.
BlasStatus cublasSetMathMode(BlasHandle *handle, int mode) {
    return BLAS_CALL(handle, (handle->math_mode = mode, CUBLAS_STATUS_SUCCESS));
}

BlasStatus cublasGetMathMode(const BlasHandle *handle, int *mode) {
    return BLAS_CALL(handle, BLAS_SET_RESULT(mode, handle->math_mode));
}

// Nothing here needs room to work in, or sums by atomics.
BlasStatus cublasSetWorkspace_v2(const BlasHandle *handle) {
    return BLAS_CALL(handle, CUBLAS_STATUS_SUCCESS);
}

BlasStatus cublasSetAtomicsMode(const BlasHandle *handle, uint32_t mode) {
    return BLAS_CALL(handle, mode <= 1 ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE);
}

// A vector is a matrix of one row.
static BlasStatus copy_matrix(int rows, int columns, int size, BlasOperand from, BlasOperand to,
                              CopyKind kind, SyncMode mode) {
    if (rows < 0 || columns < 0 || size <= 0 || from.step <= 0 || to.step <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    const uint64_t width = (uint64_t)rows * (uint64_t)size;
    const Rows source = {(uint64_t)from.start, width, (uint64_t)from.step * (uint64_t)size,
                         (uint64_t)columns};
    const Rows target = {(uint64_t)to.start, width, (uint64_t)to.step * (uint64_t)size,
                         (uint64_t)columns};
    // Columns that adjoin, as most vectors' elements do, are one run of bytes.
    const bool is_flat = from.step == rows && to.step == rows;
    const bool copied =
        !device.fault && (is_flat ? copy_bytes(to.start, from.start, rows_span(source), kind, mode)
                                  : copy_rows(target, source, kind, mode)) == cudaSuccess;
    return copied ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

#define COPY(rows, KIND, mode)                                                               \
    (blas_enter(), blas_leave(copy_matrix(rows, count, size, (BlasOperand){from, from_step}, \
                                          (BlasOperand){to, to_step}, KIND, mode)))

#define COPIES(verb, KIND)                                                                     \
    BlasStatus cublas##verb##Matrix(int rows, int count, int size, const void *from,           \
                                    int from_step, void *to, int to_step) {                    \
        return COPY(rows, KIND, sync_mode_blocking());                                         \
    }                                                                                          \
    BlasStatus cublas##verb##MatrixAsync(int rows, int count, int size, const void *from,      \
                                         int from_step, void *to, int to_step, void *stream) { \
        return COPY(rows, KIND, sync_mode_async(stream));                                      \
    }                                                                                          \
    BlasStatus cublas##verb##Vector(int count, int size, const void *from, int from_step,      \
                                    void *to, int to_step) {                                   \
        return COPY(1, KIND, sync_mode_blocking());                                            \
    }                                                                                          \
    BlasStatus cublas##verb##VectorAsync(int count, int size, const void *from, int from_step, \
                                         void *to, int to_step, void *stream) {                \
        return COPY(1, KIND, sync_mode_async(stream));                                         \
    }

COPIES(Set, COPY_HOST_TO_DEVICE)
COPIES(Get, COPY_DEVICE_TO_HOST)
