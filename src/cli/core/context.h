// What a command works with: the course, and the student's workspace if they are in one.
#pragma once

#include "cli/core/command.h"
#include "course/workspace/workspace.h"

typedef struct {
    Course *course;       // that of --course, or else the workspace's, or else cudalab's own
    Workspace *workspace; // that of --workspace, or else the one around this folder; or NULL
} CommandContext;

typedef enum { WORKSPACE_OPTIONAL, WORKSPACE_REQUIRED } WorkspaceNeed;

// The course's seeded cases are drawn from --seed.
CommandContext *context_open(const Arguments *arguments, WorkspaceNeed need, GError **error);

// Prints the workspace's notices first.
void context_close(CommandContext *context);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommandContext, context_close)

// The lesson that the first word names, by its id or as the workspace's file. With no word, the
// lesson that the student is on, for which there must be a workspace.
const Lesson *context_lesson(const CommandContext *context, const Arguments *arguments,
                             GError **error);
const Lesson *context_lesson_named(const CommandContext *context, const char *word, GError **error);

// The lesson, if the student has neither passed it nor asked for its solution; otherwise NULL.
const Lesson *context_unsolved(const CommandContext *context, const Lesson *lesson);

// Checks an attempt with a line of progress, and records how it did.
CheckRun *context_check_attempt(CommandContext *context, const Lesson *lesson,
                                const RunOptions *options, GError **error);

// Writes a workspace's notices to standard error.
void print_notices(Workspace *workspace);

// Does the same for each malformed lesson's problem, and returns EXIT_TROUBLE if there is one.
ExitStatus report_malformed(const Course *course);

// The options that another command needs, each after a space, to find the same workspace, course,
// cases and backend. The caller frees it.
char *options_to_repeat(const Arguments *arguments);

// A path as a shell would need it typed. The caller frees it.
char *shell_word(const char *path);
