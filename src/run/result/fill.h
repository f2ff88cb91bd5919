// Says what a fill of bytes does to an array of wider numbers.
#pragma once

#include "run/result/variable.h"

// The message of a warning, or NULL unless the pointer is to such numbers. The caller frees it.
char *fill_mismatch(const char *api, const HostVariable *pointer, uint8_t byte);
