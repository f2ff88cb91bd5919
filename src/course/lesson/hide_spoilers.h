// Keeps the parts of lesson.md that would give a repair away from a student who is not past it.
#pragma once

#include "course/lesson/lesson.h"

// Whether the text marks any repair.
bool lesson_has_marker(const Lesson *lesson);

// Returns the text that comes before any repair, with no mark of what is left out. The caller frees
// it.
char *lesson_opening(const Lesson *lesson, GError **error);

// Returns the text as a student sees it who has come as far as `step`. A remark stands for what is
// covered, and ends with `way_out`. With lesson_fixed_step, all is shown. The caller frees it.
char *lesson_text_up_to(const Lesson *lesson, unsigned step, const char *way_out, GError **error);
