// Allocates and frees memory, for both the runtime API and the driver API.
#pragma once

#include "shim/core/queue.h"

// A size of 0 gives a null pointer, as does failure.
Status allocation_new(void **pointer, RegionKind kind, size_t size);
Status allocation_new_in_order(void **pointer, size_t size, const Queue *queue);
Status allocation_new_managed(void **pointer, size_t size, uint32_t flags);
Status allocation_new_pitched(void **pointer, size_t *pitch, size_t row_size, size_t rows);

// Waits for the device first. REGION_DEVICE stands for managed memory too.
Status allocation_free(void *pointer, RegionKind kind);
Status allocation_free_in_order(void *pointer, const Queue *queue);

Status allocation_report_usage(size_t *available, size_t *total);
