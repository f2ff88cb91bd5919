// The full-screen interface: the lesson list, and each lesson's text, sources and results.
#pragma once

#include "lab/course/course.h"

// Runs until the user quits, and leaves the terminal as it was and no process behind. It opens at
// `lesson`, or at the list if that is NULL. It fails, before it draws anything, if the terminal
// cannot show it. SIGINT, SIGTERM and SIGHUP end the process, after that same cleaning up. Call
// setlocale first.
bool tui_run(const Course *course, const Lesson *lesson, const RunOptions *options, GError **error);
