// Finds faults in a lesson whose programs all do as it claims: no attempt could pass it, or it
// needs no repair, or it gives the repair away.
#pragma once

#include "course/verify/verification.h"

// Adds failures to the report's tests, and warnings to the report. The tests must already have
// their mismatches.
void lint_lesson(const LessonReport *report);
