// A student's workspace: a folder with their own copy of each broken program, and their progress
// (docs/workspace.md). It owns what it points to.
#pragma once

#include "course/lesson/course.h"
#include "course/runner/check_run.h"
#include "course/workspace/progress.h"

typedef struct {
    Store store;
    char *course;  // the folder of its course; NULL for cudalab's own
    json_t *given; // from each file that cudalab handed out to the digest of what it held
    StudentProgress *progress;
} Workspace;

// The root of the workspace that `folder` is in, or NULL. The caller frees it.
char *workspace_root_of(const char *folder);

// Where the full-screen lab offers to make one for a course, named as in a Workspace.
char *workspace_usual_root(const char *course);

Workspace *workspace_open(const char *root, GError **error);
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

// Whether it is a student pack, which carries its own course, of sealed lessons.
bool workspace_is_pack(const Workspace *workspace);

// Reads and writes `course` and `given`. `lock` may be NULL for reading.
bool workspace_load_manifest(Workspace *workspace, const StoreLock *lock, GError **error);
bool workspace_save_manifest(const Workspace *workspace, const StoreLock *lock, GError **error);

// The next thing that the user should be told, or NULL: that a damaged file was set aside, or that
// progress could not be saved. The caller frees it.
char *workspace_take_notice(Workspace *workspace);

// Fails, and says how to get one, if the workspace has no attempt at the lesson.
Attempt *workspace_attempt(const Workspace *workspace, const Lesson *lesson, GError **error);

// Whether the attempt is there, and is not the broken program that was handed out.
bool workspace_is_edited(const Workspace *workspace, const Lesson *lesson);

// The lesson that the student is on: the one with the newest edit that has not been checked, or
// else the first not passed, from the one last worked on. NULL once all are passed.
const Lesson *workspace_current(const Workspace *workspace, const Course *course);

// The first lesson that is not passed, from the one with this id on, going round at the end.
const Lesson *workspace_next(const Workspace *workspace, const Course *course, const char *id);

// The lesson whose attempt needs running again now that a file has been saved, or NULL. That is
// `open`, which may be NULL, for any of its files; and any other for an edit to its program.
const Lesson *workspace_lesson_to_rerun(const Workspace *workspace, const Course *course,
                                        const Lesson *open, const char *name);

// Progress. Each function that changes it also saves it, and turns a failure into a notice.

static inline LessonRecord *workspace_record(const Workspace *workspace, const Lesson *lesson) {
    return progress_record(workspace->progress, lesson->id);
}

// The step that the student is on, for hints: that of the latest check, or else the furthest.
unsigned workspace_step(const Workspace *workspace, const Lesson *lesson);

// The last step that the student may be shown. It is lesson_fixed_step once they have passed or
// asked for the solution, except in a student pack, which has no solution.
unsigned workspace_last_visible_step(const Workspace *workspace, const Lesson *lesson);

// Whether the latest check was of this source.
bool workspace_has_checked(const Workspace *workspace, const Lesson *lesson, const char *source);

void workspace_note_check(Workspace *workspace, const CheckRun *check_run);
void workspace_note_visit(Workspace *workspace, const Lesson *lesson);
void workspace_note_reset(Workspace *workspace, const Lesson *lesson);
void workspace_show_solution(Workspace *workspace, const Lesson *lesson);

// How many of a step's hints have been shown; and showing one more, if there is one.
unsigned workspace_hints_seen(const Workspace *workspace, const Lesson *lesson, unsigned step);
void workspace_take_hint(Workspace *workspace, const Lesson *lesson, unsigned step);
