// What the keeper does for a program that nobody trusts. Each function returns false, with errno
// set, if it could not.
#pragma once

#include "run/process/supervisor.h"

// In the keeper: puts itself out of the program's reach, and replaces the descriptors that the
// program inherits with ones that lead nowhere else.
bool confine_prepare(const char *runtime_folder);

// In the process that is about to become the program: gives up its rights for good.
bool confine_self(const SupervisorOrders *orders);

// What the files in the program's folder take up, if that is a file system of its own; or else 0.
uint64_t confine_disk_bytes(void);
