// Each thread's last error, and the statuses' names.
#include "shim/core/context.h"
#include "shim/cudart/runtime.h"
#include "wire/status.h"

static _Thread_local Status last_error;

void runtime_enter(void) {
    shim_enter();
    context_start_runtime();
}

Status runtime_leave(Status status) {
    if (status_is_failure(STATUS_RUNTIME, (int)status))
        last_error = status;
    shim_leave(STATUS_RUNTIME, (int)status);
    return status;
}

Status cudaPeekAtLastError(void) {
    return last_error;
}

// It clears even a sticky error, which the next call then sets again.
Status cudaGetLastError(void) {
    const Status status = last_error;
    last_error = cudaSuccess;
    return status;
}

static const char *or_unrecognised(const char *text) {
    return text ? text : "unrecognized error code";
}

const char *cudaGetErrorName(int status) {
    return or_unrecognised(status_name(STATUS_RUNTIME, status));
}

const char *cudaGetErrorString(int status) {
    return or_unrecognised(status_string(STATUS_RUNTIME, status));
}
