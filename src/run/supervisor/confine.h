// What the supervisor does for a program that nobody trusts. Each function returns false, with
// errno set, if it could not.
#pragma once

#include "run/process/supervisor.h"

// Called in the supervisor. Stops the program from tracing the supervisor, and replaces the
// descriptors that the program inherits with ones that do not lead outside the sandbox.
bool confine_prepare(const char *runtime_folder);

// Called in the child, just before exec. Drops its privileges for good.
bool confine_self(const SupervisorConfig *config);

// What the files in the program's folder take up, if that is a file system of its own; or else 0.
uint64_t confine_disk_bytes(void);
