#pragma once

#include <stdint.h>

// How many cores this process may run on. `taskset` or a cluster's scheduler may leave it fewer
// than the machine has, and g_get_num_processors may not notice.
uint32_t usable_cores(void);
