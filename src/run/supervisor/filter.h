// The seccomp filter: the system calls that a confined program may not make. They fail with an
// errno, as they might on any machine.
#pragma once

#include <stdbool.h>

// Holds for this process and all that descend from it. Returns false, with errno set, on failure.
bool filter_install(void);
