// What `verify` prints for people: a row for each step, and under it exactly what differed.
#pragma once

#include "course/verify/verification.h"
#include "text/layout/page.h"

// Unless `options` is NULL, a failure comes with the command that shows it, which ends in them.
void show_lesson_report(Page *page, const LessonReport *report, const char *options);

// Adds each of an array of sentences, after a sign.
void show_warnings(Page *page, int indent, const GPtrArray *warnings);

// The last lines: the counts, the backend and the time.
void show_verification_summary(Page *page, const Verification *verification);
