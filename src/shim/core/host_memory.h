// Host memory that the device can reach, for the runtime and the driver alike.
#pragma once

#include "shim/core/shim.h"

Status host_memory_allocate(void **pointer, size_t size, uint32_t flags);
Status host_memory_register(void *pointer, size_t size, uint32_t flags);
Status host_memory_unregister(void *pointer);

// The address by which kernels know the memory.
Status host_memory_on_device(void **on_device, void *on_host, uint32_t flags);
