// The driver's statuses, devices and contexts.
#include <dlfcn.h>
#include <string.h>

#include "shim/core/attributes.h"
#include "shim/core/capture.h"
#include "shim/core/launch.h"
#include "shim/cuda/driver.h"
#include "sim/base/h100.h"
#include "wire/status.h"

Status driver_leave(Status status) {
    shim_leave(STATUS_DRIVER, (int)status);
    return status;
}

Status cuGetErrorName(int status, const char **name) {
    return SET_RESULT(name, status_name(STATUS_DRIVER, status)) || !*name ? cudaErrorInvalidValue
                                                                          : cudaSuccess;
}

Status cuGetErrorString(int status, const char **text) {
    return SET_RESULT(text, status_string(STATUS_DRIVER, status)) || !*text ? cudaErrorInvalidValue
                                                                            : cudaSuccess;
}

Status cuDriverGetVersion(int *version) {
    return SET_RESULT(version, DRIVER_VERSION);
}

// The way in for NVIDIA's own libraries. NVRTC asks only for a cache, and does without.
Status cuGetExportTable(void) {
    Dl_info caller;
    if (!dladdr(__builtin_return_address(0), &caller) || !strstr(caller.dli_fname, "libnvrtc"))
        shim_missing(__func__);
    return cudaErrorNotSupported;
}

Status cuInit(uint32_t flags) {
    shim_enter();
    if (flags == 0)
        context_initialise();
    return driver_leave(flags == 0 ? cudaSuccess : cudaErrorInvalidValue);
}

// The body of an entry point that names a device.
#define ORDINAL_CALL(ordinal, work) DRIVER_CALL((ordinal) == 0 ? (work) : cudaErrorInvalidDevice)

Status cuDeviceGetCount(int *count) {
    return DRIVER_CALL(SET_RESULT(count, 1));
}

Status cuDeviceGet(int *handle, int ordinal) {
    return ORDINAL_CALL(ordinal, SET_RESULT(handle, ordinal));
}

Status cuDeviceGetName(char *name, int size, int ordinal) {
    return DRIVER_CALL(attribute_get_text(name, size, DEVICE_NAME, ordinal));
}

Status cuDeviceGetPCIBusId(char *text, int size, int ordinal) {
    return DRIVER_CALL(attribute_get_text(text, size, DEVICE_BUS_ID, ordinal));
}

Status cuDeviceComputeCapability(int *major, int *minor, int ordinal) {
    return ORDINAL_CALL(ordinal, major && minor ? (*major = H100_ARCHITECTURE / 10,
                                                   SET_RESULT(minor, H100_ARCHITECTURE % 10))
                                                : cudaErrorInvalidValue);
}

Status cuDeviceTotalMem_v2(size_t *size, int ordinal) {
    return ORDINAL_CALL(ordinal, SET_RESULT(size, H100_MEMORY));
}

Status cuDeviceGetAttribute(int *value, int attribute, int ordinal) {
    return DRIVER_CALL(attribute_get(value, attribute, ordinal));
}

Status cuDevicePrimaryCtxRetain(void **context, int ordinal) {
    return ORDINAL_CALL(ordinal, context_retain_primary(context));
}

Status cuDevicePrimaryCtxRelease_v2(int ordinal) {
    return ORDINAL_CALL(ordinal, context_release_primary());
}

Status cuCtxCreate_v2(void **context, uint32_t flags G_GNUC_UNUSED, int ordinal) {
    return ORDINAL_CALL(ordinal, context_create(context));
}

Status cuCtxCreate_v4(void **context, const void *options, uint32_t flags, int ordinal) {
    // CUctxCreateParams: execution affinities, their number, and a graphics context.
    static const uint8_t NO_OPTIONS[sizeof(void *) + sizeof(int)];
    if (options && memcmp(options, NO_OPTIONS, sizeof NO_OPTIONS) != 0)
        shim_unsupported("contexts that are limited to a part of the device");
    return cuCtxCreate_v2(context, flags, ordinal);
}

Status cuCtxDestroy_v2(void *context) {
    return DRIVER_CALL(context_destroy(context));
}

Status cuCtxGetCurrent(void **context) {
    return DRIVER_CALL(SET_RESULT(context, context_current()));
}

Status cuCtxSetCurrent(void *context) {
    return DRIVER_CALL(context_set_current(context));
}

Status cuCtxPushCurrent_v2(void *context) {
    return DRIVER_CALL(context_push(context));
}

Status cuCtxPopCurrent_v2(void **context) {
    return DRIVER_CALL(context_pop(context));
}

Status cuCtxGetDevice(int *ordinal) {
    return CONTEXT_CALL(SET_RESULT(ordinal, 0));
}

Status cuCtxSetCacheConfig(uint32_t preference) {
    return CONTEXT_CALL(launch_set_cache_preference(NULL, preference));
}

Status cuProfilerStart(void) {
    return CONTEXT_CALL(cudaSuccess);
}

Status cuProfilerStop(void) {
    return CONTEXT_CALL(cudaSuccess);
}

Status cuCtxGetLimit(size_t *value, int limit) {
    return CONTEXT_CALL(attribute_get_limit(value, limit));
}

Status cuCtxSetLimit(int limit, size_t value) {
    return CONTEXT_CALL(attribute_set_limit(limit, value));
}

Status cuCtxSynchronize(void) {
    return CONTEXT_CALL(capture_is_under_way() ? capture_refuse_always() : shim_synchronise());
}
