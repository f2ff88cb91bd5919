// The GPU, as NVIDIA's driver describes it.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    const char *name; // "NVIDIA H100 80GB HBM3"
    unsigned major;   // the compute capability
    unsigned minor;
    uint64_t memory_bytes;
    unsigned driver_major; // the newest CUDA that the driver runs
    unsigned driver_minor;
} Gpu;

// Returns the GPU that programs would get, or fails with the reason that none works. The first
// call asks the driver, if there is one; the answer is kept, and is not the caller's to free.
const Gpu *gpu_find(GError **error);
