// What can be wrong with a lesson although each program does as it claims: it could not be passed,
// or needs no repair, or gives the repair away.
#pragma once

#include "course/verify/verification.h"

// Adds failures to the checks of a proof that has been judged, and warnings to the proof.
void lint_lesson(const LessonReport *report);
