// Finds how far an attempt has come: the step whose symptom its runs show.
#pragma once

#include "course/judge/case_results.h"

// Returns that step, which may be a detour, or 0 if there is none.
unsigned match_step(const Lesson *lesson, const CaseResults *attempt, const CaseResults *fixed);
