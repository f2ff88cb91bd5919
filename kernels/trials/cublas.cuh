// cuBLAS, for the baselines and the rungs that call it. The library does not.
#pragma once

#include <cublas_v2.h>

namespace cudalab {

// The program's one handle, set to this stream. If it could not be made it is
// null, and cuBLAS answers every call with NOT_INITIALIZED.
inline cublasHandle_t cublas_on(cudaStream_t stream) {
  static struct Owner {
    cublasHandle_t handle = nullptr;
    Owner() {
      cublasCreate(&handle);
    }
    ~Owner() {
      cublasDestroy(handle);
    }
  } owner;
  cublasSetStream(owner.handle, stream);
  return owner.handle;
}

} // namespace cudalab
