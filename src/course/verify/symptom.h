// Describes what a broken program was seen to do, for the author of its lesson. `run` and `fixed`
// are the simulator's, on the same case. The caller frees what these return.
#pragma once

#include "course/lesson/lesson.h"

typedef struct {
    const Lesson *lesson;
    unsigned case_number;
    const RunResult *run;
    const RunResult *fixed;
} Symptom;

// An entry of `expect` that matches the run: "{outcome: exited, code: 1, output: wrong}".
char *symptom_expectation(const Symptom *symptom);

// A sentence or two that name no line and no cause.
char *symptom_prose(const Symptom *symptom);

// A few words. The string is static.
const char *symptom_title(const Symptom *symptom);
