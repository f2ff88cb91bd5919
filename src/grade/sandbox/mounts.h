// The machine as it looks from inside the sandbox: what nvcc and a program need, and nothing else.
#pragma once

#include "run/build/backend.h"
#include "run/build/toolkit.h"

// Returns bubblewrap's options for the system's programs and libraries, the toolkit, the host
// compiler and cudalab's runtime, all read-only, and on `gpu` the devices. A secret that lies among
// those is hidden by an empty mount. The caller frees the vector.
GStrv sandbox_mounts(const Toolkit *toolkit, const char *runtime_folder, Backend backend,
                     const char *const *secrets);

// Returns an environment with only those of our variables that say how to build and where to run.
// The caller frees it.
GStrv sandbox_environment(void);
