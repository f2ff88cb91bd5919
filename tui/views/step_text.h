// What a lesson says about its steps, in the forms that several screens show.
#pragma once

#include "text/layout/page.h"
#include "tui/state/lesson_state.h"

// Adds a step's sign for the track of steps. `current` is the student's step, or 0.
void add_step_sign(Line *line, const Lesson *lesson, unsigned step, unsigned current);

// Adds a step's title, and says if it is a detour.
void add_step_title(Line *line, Foreground foreground, const Lesson *lesson, unsigned step);

// One line for each step, and one for the fixed program. Those past `last_visible` have no title.
void show_steps(Page *page, const Lesson *lesson, unsigned current, unsigned last_visible);

// The current step's symptom or repair, under a label. The fixed program has no repair.
void show_symptom(Page *page, const LessonState *state);
void show_repair(Page *page, const LessonState *state);

// Whether the attempt passes, and why not.
void show_attempt_verdict(Page *page, const LessonState *state);

// The current step's hints from `first`, as far as the student has asked for them.
void show_hints(Page *page, const LessonState *state, unsigned first);

void show_problem(Page *page, const GError *error);
