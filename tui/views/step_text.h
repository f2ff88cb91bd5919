// What a lesson says about its steps, in the forms that several screens show.
#pragma once

#include "text/layout/page.h"
#include "tui/state/lesson_state.h"

// Adds a step's sign for the track of steps. `current` is the student's step, or 0.
void add_step_sign(Line *line, const Lesson *lesson, unsigned step, unsigned current);

// Adds a step's title, and says if it is a detour.
void add_step_title(Line *line, Foreground foreground, const Lesson *lesson, unsigned step);

// One line for each step, and one for the fixed program. Those past `horizon` have no title.
void show_steps(Page *page, const Lesson *lesson, unsigned current, unsigned horizon);

// The current step's symptom or repair, under a label. The fixed program has no repair.
void show_symptom(Page *page, const Study *study);
void show_repair(Page *page, const Study *study);

// Whether the attempt passes, and why not.
void show_attempt_verdict(Page *page, const Study *study);

// The current step's hints from `first`, as far as the student has asked for them.
void show_hints(Page *page, const Study *study, unsigned first);

void show_problem(Page *page, const GError *error);
