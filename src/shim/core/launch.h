// Launching kernels and setting their attributes, for the runtime and the driver alike.
#pragma once

#include "shim/core/queue.h"
#include "sim/core/kernel.h"

typedef struct {
    Kernel *kernel;
    Shape shape;
    const Queue *queue;
    bool cooperative;
    Status bad_shape_status; // the APIs and their versions differ

    // A pointer to each argument; or else all of them, laid out as the kernel expects.
    void *const *arguments;
    const void *packed;
    size_t packed_size;
} Launch;

// As in CUDA, each argument is read at the size that the kernel declares, whatever lies there.
Status launch_submit(const Launch *launch);

// Refuses a graph's work if it is a kernel that needs more registers than its block can have.
Status launch_check_graph_work(const StreamWork *work);

// The attributes have the same numbers in both APIs.
Status launch_set_attribute(Kernel *kernel, int attribute, int value);

// With no kernel, this sets the device's preference, which holds for kernels that have none.
Status launch_set_cache_preference(Kernel *kernel, uint32_t preference);
