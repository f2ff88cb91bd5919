// The one thing that differs between the two builds of the library.
#include "shim/cublas/blas.h"

BlasStatus cublasGetVersion_v2(const BlasHandle *handle, int *version);

BlasStatus cublasGetVersion_v2(const BlasHandle *handle G_GNUC_UNUSED, int *version) {
    blas_enter();
    return blas_leave(BLAS_SET_RESULT(version, MAJOR * 10000));
}
