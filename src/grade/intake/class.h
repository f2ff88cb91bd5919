// What a class has handed in, read from a folder or from an export of Canvas, Moodle or Gradescope
// (docs/gradebooks.md). The class owns everything that it points to. The files themselves wait in
// a temporary folder, which goes with it. All text is valid UTF-8, but may hold anything else.
#pragma once

#include <gio/gio.h>

#include "course/lesson/lesson.h"

typedef enum { ORIGIN_FOLDER, ORIGIN_CANVAS, ORIGIN_MOODLE, ORIGIN_GRADESCOPE } ClassOrigin;

// Why there is no file to mark.
typedef enum {
    ABSENCE_NONE,
    ABSENCE_MISSING,
    ABSENCE_EMPTY,
    // With the rest there may well be work, so a person has to look.
    ABSENCE_AMBIGUOUS,
    ABSENCE_UNREADABLE,
    ABSENCE_REFUSED,
} Absence;

// One student's work at one lesson.
typedef struct {
    Absence absence;
    char *cause;  // whole sentences; NULL with ABSENCE_NONE
    char *folder; // for attempt_read, with plain newlines in its ID.cu; NULL with an absence
    char *file;   // what the student called it; likewise
} StudentWork;

typedef struct {
    char *id;    // no other student's
    char *name;  // never NULL; the id, if nothing else is known
    char *email; // or NULL
    char *alias; // "ada", if the id is that of a loose file ada_sum.cu; or NULL
    bool late;
    StudentWork *work; // one for each lesson, in the order in which they were given
    GPtrArray *notes;  // of char *: which of several files was taken, and the like
} Student;

typedef struct {
    ClassOrigin origin;
    GPtrArray *students; // of Student, by id
    GPtrArray *notes;    // of char *: what belongs to no student
    unsigned lesson_count;
    char *store;
} Class;

typedef struct {
    const char *path;         // a folder, an archive or one file
    const GPtrArray *lessons; // of Lesson
    bool one_student;         // all of it is one student's, as in Gradescope's autograder
    const char *const *skip;  // folders of the instructor's own that may lie in it; or NULL
} Intake;

// Fails only if there is nothing to grade, or the class's own archive is refused.
Class *class_read(const Intake *intake, GCancellable *cancellable, GError **error);
void class_free(Class *class);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Class, class_free)

// Deletes the temporary files ahead of class_free.
void class_drop_files(const Class *class);

static inline const Student *class_student(const Class *class, size_t index) {
    return g_ptr_array_index(class->students, index);
}

// "Ada Byron (1815)", or the id alone if that is the name too. The caller frees it.
char *student_label(const Student *student);

static inline bool absence_needs_review(Absence absence) {
    return absence >= ABSENCE_AMBIGUOUS;
}

// "canvas" and "missing", as JSON has them. The strings are static.
const char *origin_name(ClassOrigin origin);
const char *absence_name(Absence absence);
