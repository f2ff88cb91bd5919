// Shows a run's findings: the faults that the simulator saw, and that hardware does not report.
#pragma once

#include "course/lesson/lesson.h"
#include "run/result/result.h"
#include "text/layout/page.h"

// The text of a file that a finding names, or NULL. It stays the callee's.
typedef const char *(*SourceLookup)(const char *file, const void *user_data);

// Quotes the way from a kernel's fault to the call that reported it, if the simulator saw one.
void show_fault_trail(Page *page, Side side, const RunResult *run, SourceLookup lookup,
                      const void *user_data);

// A line that counts the findings and credits the simulator, then each with its related lines and
// usual repair. With a `lookup`, which may be NULL, it quotes the lines that it names. A run
// on a GPU, or a failed build, adds nothing. The `subjects` of a finding's lines are the Finding.
//
// `unsolved` is a lesson whose solution the student may not see yet, or NULL. For the kinds that it
// teaches, the usual repair is that solution, and is left out.
void show_findings(Page *page, Side side, const RunResult *run, const Lesson *unsolved,
                   SourceLookup lookup, const void *user_data);

// Numbered from 1, with no quotations, and no repairs that might be a lesson's solution.
void show_findings_alone(Page *page, const RunResult *run);
