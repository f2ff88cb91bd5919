// What the device says about itself. It is the only one, number 0.
#pragma once

#include "shim/shim.h"

typedef enum {
#define ATTRIBUTE(name, number, value) ATTRIBUTE_##name = (number),
#include "shim/attributes.def"
#undef ATTRIBUTE
} Attribute;

#define DEVICE_NAME "NVIDIA H100 80GB HBM3"
enum { DRIVER_VERSION = 13000 };

Status attribute_get(int *value, int attribute, int ordinal);

// cudaDeviceGetLimit and cudaDeviceSetLimit.
Status attribute_get_limit(size_t *value, int limit);
Status attribute_set_limit(int limit, size_t value);

static inline Status attribute_check_device(int ordinal) {
    return ordinal == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}
