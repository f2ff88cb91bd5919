// The sandbox in which nvcc and a submission's program run (docs/grading.md). This side decides
// what they may see and who they are; the supervisor, which is inside with them, enforces the
// limits.
#pragma once

#include "run/result/request.h"

// With all zeros, it is bubblewrap.
typedef struct {
    bool disabled;
    const char *user;           // run as this user instead, which only root can; or NULL
    const char *const *secrets; // paths that must be out of reach wherever they lie; or NULL
} SandboxOptions;

typedef struct Sandbox Sandbox;

// Sets one up for a backend, and tries it. If it does not work, the error is GRADE_ERROR_REFUSED
// and gives the remedy.
Sandbox *sandbox_open(const SandboxOptions *options, Backend backend, GError **error);
void sandbox_free(Sandbox *sandbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sandbox, sandbox_free)

// For any number of requests at once. It is the sandbox's, and NULL if that is disabled.
const Confinement *sandbox_confinement(const Sandbox *sandbox);
