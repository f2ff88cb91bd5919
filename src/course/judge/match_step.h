// How far an attempt has come: the step whose symptom it shows, by its behaviour alone.
#pragma once

#include "course/judge/case_results.h"

// Returns that step, which may be a detour, or 0 if there is none.
unsigned step_shown(const Lesson *lesson, const Transcript *attempt, const Transcript *fixed);
