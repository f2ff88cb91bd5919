// What a command works with: the course, and the student's workspace if they are in one.
#pragma once

#include "cli/core/command.h"
#include "course/workspace/workspace.h"

typedef struct {
    Course *course;       // that of --course, or else the workspace's, or else cudalab's own
    Workspace *workspace; // that of --workspace, or else the one around this folder; or NULL
} Desk;

typedef enum { WORKSPACE_OPTIONAL, WORKSPACE_REQUIRED } WorkspaceNeed;

// The course's seeded cases are drawn from --seed.
Desk *desk_open(const Arguments *arguments, WorkspaceNeed need, GError **error);

// Tells the workspace's notices first.
void desk_close(Desk *desk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Desk, desk_close)

// The lesson that the first word names, by its id or as the workspace's file. With no word, the
// lesson that the student is on, for which there must be a workspace.
const Lesson *desk_lesson(const Desk *desk, const Arguments *arguments, GError **error);
const Lesson *desk_lesson_named(const Desk *desk, const char *word, GError **error);

// The lesson, if the student has neither passed it nor asked for its solution; otherwise NULL.
const Lesson *desk_covered(const Desk *desk, const Lesson *lesson);

// Examines an attempt with a line of progress, and records how it did.
Examination *desk_examine(Desk *desk, const Lesson *lesson, const RunOptions *options,
                          GError **error);

// Writes a workspace's notices to standard error.
void tell_notices(Workspace *workspace);

// Does the same for each malformed lesson's problem, and returns EXIT_TROUBLE if there is one.
ExitStatus complain_of_malformed(const Course *course);

// The options that another command needs, each after a space, to find the same workspace, course,
// cases and backend. The caller frees it.
char *options_to_repeat(const Arguments *arguments);

// A path as a shell would need it typed. The caller frees it.
char *shell_word(const char *path);
