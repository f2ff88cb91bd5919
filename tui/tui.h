// The full-screen interface: the lesson list, and each lesson's text, sources and results.
#pragma once

#include "lab/course/course.h"
#include "lab/run/backend.h"

// Runs until the user quits, and leaves the terminal as it was. It opens at `lesson`, or at the
// list if that is NULL. It fails, before it draws anything, where there is no usable terminal.
// Call setlocale first.
bool tui_run(const Course *course, const Lesson *lesson, Backend backend, GError **error);
