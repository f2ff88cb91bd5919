// What `doctor` checks: each thing that cudalab needs, and one real build and run.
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
} DoctorCheck;

typedef struct {
    GArray *checks;  // of DoctorCheck
    Backend backend; // the one that programs will run on
} Diagnosis;

// `course` is a folder, or NULL for our own.
Diagnosis *diagnose(const char *course, Backend wanted);
void diagnosis_free(Diagnosis *diagnosis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diagnosis, diagnosis_free)

bool diagnosis_passed(const Diagnosis *diagnosis);
