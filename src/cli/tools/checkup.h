// What `doctor` looks at: each thing that cudalab needs, and one real build and run.
#pragma once

#include "run/build/backend.h"

typedef enum {
    HEALTH_OK,
    HEALTH_ABSENT,  // cudalab works without it
    HEALTH_PROBLEM, // it does not
} Health;

typedef struct {
    const char *name; // static; also its id in JSON
    Health health;
    char *detail; // what was found
    char *remedy; // how to get it; NULL if there is no need
} Observation;

typedef struct {
    GArray *observations; // of Observation
    Backend backend;      // the one that programs will run on
} Checkup;

// `course` is a folder, or NULL for our own.
Checkup *checkup_perform(const char *course, Backend wanted);
void checkup_free(Checkup *checkup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checkup, checkup_free)

bool checkup_passed(const Checkup *checkup);
