// Shows the verdict on an attempt, and a student's progress in a lesson and in the course.
#pragma once

#include "course/workspace/workspace.h"
#include "text/layout/page.h"

// Adds "✓ Passed", "✗ Not yet" or "! Not judged".
void add_verdict_status(Line *line, VerdictStatus status);

// Adds the verdict's status and the reason for it, on the case that decides.
void show_verdict(Page *page, const Lesson *lesson, const Verdict *verdict);

// Adds the verdict on one case, linked to the line that it blames.
void show_case_verdict(Page *page, const Line *lead, const Lesson *lesson, const Verdict *verdict,
                       unsigned case_number);

// Adds "Step 2 of 5: its title", or says that the attempt is on a detour or shows no step.
void add_matched_step(Line *line, const Lesson *lesson, const Verdict *verdict);

// One character for a list of lessons, and a few words: "passed", "step 2 of 5", "started".
void add_lesson_sign(Line *line, const Workspace *workspace, const Lesson *lesson, bool next);
void add_lesson_progress(Line *line, const Workspace *workspace, const Lesson *lesson);

// How many lessons of a chapter, or with NULL of the course, have been passed.
typedef struct {
    unsigned passed;
    unsigned lessons;
} Score;

Score score_of(const Workspace *workspace, const Course *course, const char *chapter);

// Adds a bar and "3 of 29 passed".
void add_score(Line *line, Score score);
