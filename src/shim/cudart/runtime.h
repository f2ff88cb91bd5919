// The shim for libcudart: how its entry points begin and end.
#pragma once

#include "shim/core/copy.h"
#include "shim/core/image.h"
#include "shim/core/shim.h"

// 12 or 13, the one thing that differs between the two builds of the library.
extern const int RUNTIME_MAJOR;

void runtime_enter(void);

// Keeps a failure as the thread's last error.
Status runtime_leave(Status status);

// The body of an entry point. `work` is an expression that gives the status.
#define RUNTIME_CALL(work) (runtime_enter(), runtime_leave(work))

// The same, for one that fails once a kernel has faulted.
#define DEVICE_CALL(work) RUNTIME_CALL(device.fault ? shim_sticky_status() : (work))

// What the program's own functions and variables stand for; NULL for other pointers.
Kernel *runtime_find_kernel(const void *host_function);
Region *runtime_find_variable(const void *host_variable);

// The work of calls that a graph's nodes share.
typedef struct VolumeCopy VolumeCopy;
Status runtime_copy_volume(const VolumeCopy *copy, SyncMode mode);
Status runtime_launch(const void *function, Shape shape, void **arguments, const Queue *queue,
                      bool cooperative);
