// What nvcc and a submission's program are shut in (docs/grading.md). This side decides what they
// may see and who they are; the keeper, which is inside with them, enforces the limits.
#pragma once

#include "lab/run/request.h"

// With all zeros, it is bubblewrap.
typedef struct {
    bool disabled;
    const char *user;           // run as this user instead, which only root can; or NULL
    const char *const *secrets; // paths that must be out of reach wherever they lie; or NULL
} SandboxOptions;
