// cuBLASLt's handles and no more, for the programs that make one at their start and never use it.
#include "shim/core/shim.h"

enum { CUBLAS_STATUS_SUCCESS = 0, CUBLAS_STATUS_INVALID_VALUE = 7 };

int cublasLtCreate(const void **handle) {
    static const char ONLY_HANDLE;
    return SET_RESULT(handle, &ONLY_HANDLE) == cudaSuccess ? CUBLAS_STATUS_SUCCESS
                                                           : CUBLAS_STATUS_INVALID_VALUE;
}

int cublasLtDestroy(void) {
    return CUBLAS_STATUS_SUCCESS;
}
