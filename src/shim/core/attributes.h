// The attributes and limits of the device and of kernels. There is one device, number 0.
#pragma once

#include "shim/core/shim.h"
#include "sim/core/kernel.h"

typedef enum {
#define ATTRIBUTE(name, number, value) ATTRIBUTE_##name = (number),
#include "shim/core/attributes.def"
#undef ATTRIBUTE
} Attribute;

#define DEVICE_NAME "NVIDIA H100 80GB HBM3"
#define DEVICE_BUS_ID "0000:00:00.0"
enum { DRIVER_VERSION = 13000 };

Status attribute_get(int *value, int attribute, int ordinal);

// Copies as much of the text as fits.
Status attribute_get_text(char *to, int size, const char *text, int ordinal);

// cudaDeviceGetLimit and cudaDeviceSetLimit.
Status attribute_get_limit(size_t *value, int limit);
Status attribute_set_limit(int limit, size_t value);

// cudaFuncAttributes.
typedef struct {
    size_t shared_size;
    size_t constant_size;
    size_t local_size;
    uint32_t max_threads;
    uint32_t registers;
    uint32_t ptx_architecture;
    uint32_t binary_architecture;
    uint32_t cache_mode;
    uint32_t max_dynamic_shared;
    int32_t shared_carveout;
    uint32_t clusters_and_reserved[22];
} KernelAttributes;

KernelAttributes attributes_of_kernel(Kernel *kernel);

// How many of the kernel's blocks a multiprocessor holds.
Status attribute_get_occupancy(uint32_t *blocks, const Kernel *kernel, int threads, size_t shared);

// The dynamic shared memory that each block may have, if a multiprocessor is to hold `blocks`.
Status attribute_get_spare_shared(size_t *size, const Kernel *kernel, int blocks, int threads);

static inline Status attribute_check_device(int ordinal) {
    return ordinal == 0 ? cudaSuccess : cudaErrorInvalidDevice;
}
