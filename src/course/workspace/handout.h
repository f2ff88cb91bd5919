// Makes a workspace, or brings one up to date with its course. No edit is ever overwritten.
#pragma once

#include "course/workspace/workspace.h"

typedef enum {
    HANDOUT_ADDED,
    HANDOUT_UPDATED,   // the course has a new version, and the student had not edited the old one
    HANDOUT_UNCHANGED, // it is as the course has it
    HANDOUT_KEPT,      // the student has edited it
    HANDOUT_OUTDATED,  // likewise, and the course has a new version
    HANDOUT_COUNT
} HandoutStatus;

// The names of the lessons' files, by what became of them. It owns everything in it.
typedef struct {
    Workspace *workspace;
    GPtrArray *names[HANDOUT_COUNT]; // of char *
} Handout;

// `own_course` says that the course is cudalab's own, which the workspace then finds wherever
// cudalab is. It may be tried again after any failure.
Handout *hand_out(const char *root, const Course *course, bool own_course, GError **error);
void handout_free(Handout *handout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Handout, handout_free)

// What a workspace starts with for a lesson's program. The caller frees it.
GBytes *handout_program(const Lesson *lesson, GError **error);

// Records the digest of a file that cudalab has just written, by which later edits are known. The
// caller saves the manifest.
void handout_note(Workspace *workspace, const char *name, GBytes *contents);

// "added" and so on, as JSON has it. The string is static.
const char *handout_status_name(HandoutStatus handed);
