// The runtime's settings that say how the host waits, how caches are used or when a profiler
// records. None changes a result, so they are only checked, and kept to be read back.
#include "shim/cudart/runtime.h"

enum { DEVICE_MAPS_HOST = 8, MOST_CACHE_PREFERENCE = 3, FOUR_BYTE_BANKS = 1, EIGHT_BYTE_BANKS = 2 };

static uint32_t device_flags;
static uint32_t cache_preference;

static Status keep(uint32_t *setting, uint32_t value, uint32_t most) {
    return value <= most ? SET_RESULT(setting, value) : cudaErrorInvalidValue;
}

Status cudaSetDeviceFlags(uint32_t flags) {
    return RUNTIME_CALL(keep(&device_flags, flags, UINT8_MAX));
}

Status cudaGetDeviceFlags(uint32_t *flags) {
    return RUNTIME_CALL(SET_RESULT(flags, device_flags | DEVICE_MAPS_HOST));
}

Status cudaDeviceSetCacheConfig(uint32_t preference) {
    return DEVICE_CALL(keep(&cache_preference, preference, MOST_CACHE_PREFERENCE));
}

Status cudaDeviceGetCacheConfig(uint32_t *preference) {
    return DEVICE_CALL(SET_RESULT(preference, cache_preference));
}

// Only Kepler's banks could be widened.
Status cudaDeviceSetSharedMemConfig(uint32_t bank_size) {
    return DEVICE_CALL(bank_size <= EIGHT_BYTE_BANKS ? cudaSuccess : cudaErrorInvalidValue);
}

Status cudaDeviceGetSharedMemConfig(uint32_t *bank_size) {
    return DEVICE_CALL(SET_RESULT(bank_size, FOUR_BYTE_BANKS));
}

// A stream's attributes are its window of the L2 cache, its priority and the like.
Status cudaStreamSetAttribute(void *stream, int attribute G_GNUC_UNUSED, const void *value) {
    return DEVICE_CALL(!queue_from_handle(stream) ? cudaErrorInvalidResourceHandle
                       : value                    ? cudaSuccess
                                                  : cudaErrorInvalidValue);
}
PER_THREAD_VARIANT(cudaStreamSetAttribute, _ptsz);

Status cudaCtxResetPersistingL2Cache(void) {
    return DEVICE_CALL(cudaSuccess);
}

Status cudaProfilerStart(void) {
    return DEVICE_CALL(cudaSuccess);
}

Status cudaProfilerStop(void) {
    return DEVICE_CALL(cudaSuccess);
}
