// The runtime's calls that ask about the device, choose it, wait for it or reset it.
#include <string.h>

#include "shim/core/attributes.h"
#include "shim/core/capture.h"
#include "shim/core/queue.h"
#include "shim/cudart/runtime.h"
#include "sim/base/h100.h"

// cudaDeviceProp, whose fields after these differ between the versions.
typedef struct {
    char name[256];
    uint8_t identifiers[32];
    uint64_t total_memory;
} PropertiesHead;

enum { PROPERTIES_SIZE_12 = 1032, PROPERTIES_SIZE_13 = 1008 };

static size_t put_property(uint8_t *properties, size_t offset, size_t size, Attribute attribute) {
    int value = 0;
    attribute_get(&value, (int)attribute, 0);
    const int64_t wide = value;
    offset = round_up(offset, size);
    memcpy(properties + offset, &wide, size);
    return offset + size;
}

static Status get_properties(void *properties, int ordinal) {
    static const struct {
        Attribute attribute;
        uint8_t size;
        bool old;
    } FIELDS[] = {
#define INT(name) {ATTRIBUTE_##name, sizeof(int), false},
#define OLD_INT(name) {ATTRIBUTE_##name, sizeof(int), true},
#define SIZE(name) {ATTRIBUTE_##name, sizeof(size_t), false},
#include "shim/cudart/properties.def"
    };
    if (!properties || ordinal != 0)
        return properties ? cudaErrorInvalidDevice : cudaErrorInvalidValue;

    memset(properties, 0, RUNTIME_MAJOR < 13 ? PROPERTIES_SIZE_12 : PROPERTIES_SIZE_13);
    *(PropertiesHead *)properties = (PropertiesHead){DEVICE_NAME, .total_memory = H100_MEMORY};
    size_t offset = sizeof(PropertiesHead);
    for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++)
        if (!FIELDS[i].old || RUNTIME_MAJOR < 13)
            offset = put_property(properties, offset, FIELDS[i].size, FIELDS[i].attribute);
    return cudaSuccess;
}

Status cudaGetDeviceProperties(void *properties, int ordinal) {
    return RUNTIME_CALL(get_properties(properties, ordinal));
}

Status cudaGetDeviceProperties_v2(void *properties, int ordinal) {
    return cudaGetDeviceProperties(properties, ordinal);
}

Status cudaDeviceGetAttribute(int *value, int attribute, int ordinal) {
    return RUNTIME_CALL(attribute_get(value, attribute, ordinal));
}

Status cudaGetDeviceCount(int *count) {
    return RUNTIME_CALL(SET_RESULT(count, 1));
}

Status cudaGetDevice(int *ordinal) {
    return RUNTIME_CALL(SET_RESULT(ordinal, 0));
}

Status cudaSetDevice(int ordinal) {
    return RUNTIME_CALL(attribute_check_device(ordinal));
}

Status cudaInitDevice(int ordinal) {
    return cudaSetDevice(ordinal);
}

Status cudaChooseDevice(int *ordinal, const void *wanted) {
    return RUNTIME_CALL(wanted ? SET_RESULT(ordinal, 0) : cudaErrorInvalidValue);
}

Status cudaDeviceCanAccessPeer(int *can, int ordinal, int peer) {
    return RUNTIME_CALL(ordinal == 0 && peer == 0 ? SET_RESULT(can, 0) : cudaErrorInvalidDevice);
}

// There is no other device, and none is its own peer.
Status cudaDeviceEnablePeerAccess(int peer) {
    return DEVICE_CALL(peer == 0 ? cudaErrorPeerAccessUnsupported : cudaErrorInvalidDevice);
}

Status cudaDeviceGetPCIBusId(char *text, int size, int ordinal) {
    return RUNTIME_CALL(attribute_get_text(text, size, DEVICE_BUS_ID, ordinal));
}

Status cudaDriverGetVersion(int *version) {
    return RUNTIME_CALL(SET_RESULT(version, DRIVER_VERSION));
}

Status cudaRuntimeGetVersion(int *version) {
    return RUNTIME_CALL(SET_RESULT(version, RUNTIME_MAJOR * 1000));
}

Status cudaDeviceGetLimit(size_t *value, int limit) {
    return DEVICE_CALL(attribute_get_limit(value, limit));
}

Status cudaDeviceSetLimit(int limit, size_t value) {
    return DEVICE_CALL(attribute_set_limit(limit, value));
}

static Status get_priority_range(int *least, int *greatest) {
    if (least)
        *least = 0;
    if (greatest)
        *greatest = QUEUE_HIGHEST_PRIORITY;
    return cudaSuccess;
}

Status cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    return DEVICE_CALL(get_priority_range(least, greatest));
}

Status cudaDeviceSynchronize(void) {
    return RUNTIME_CALL(capture_is_under_way() ? capture_refuse_always() : shim_synchronise());
}

Status cudaThreadSynchronize(void) {
    return cudaDeviceSynchronize();
}

Status cudaDeviceReset(void) {
    return RUNTIME_CALL((shim_reset(), cudaSuccess));
}

Status cudaThreadExit(void) {
    return cudaDeviceReset();
}
