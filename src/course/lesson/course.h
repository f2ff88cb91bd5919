// A course: a folder that holds lessons/, broken/ and fixed/. Loading one reads only its YAML
// files. The course owns its entries and their lessons.
#pragma once

#include "course/lesson/lesson.h"

// Where an assignment's grader pack and student pack keep their course.
#define GRADER_COURSE "course"
#define STUDENT_COURSE ".cudalab/course"

// A lesson's place in the course. A malformed lesson keeps its entry, and the others still load.
typedef struct {
    char *id;
    char *chapter;   // the chapter's title
    Lesson *lesson;  // NULL if it could not be loaded
    GError *problem; // why not; otherwise NULL
} CourseEntry;

typedef struct {
    char *root;
    GPtrArray *entries; // of CourseEntry, in the course's order
} Course;

// Whether a folder has lessons/ and broken/ in it.
bool is_course(const char *folder);

// Whether a text can be a lesson's id, which becomes a file name and a word on the command line.
bool is_lesson_id(const char *text);

// Loads the course in `folder`, which may be a pack. With NULL, it loads the one that belongs to
// this executable.
Course *course_load(const char *folder, GError **error);
void course_free(Course *course);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Course, course_free)

// Draws every lesson's seeded cases again. Call it before any lesson is in use.
void course_reseed(Course *course, uint64_t seed);

static inline const CourseEntry *course_entry_at(const Course *course, size_t index) {
    return g_ptr_array_index(course->entries, index);
}

// The lessons' ids, in order. The caller frees the vector.
GStrv course_ids(const Course *course);

// Returns the entry with this id, or fails and names the nearest.
const CourseEntry *course_entry(const Course *course, const char *id, GError **error);

// The same for the entry's lesson, failing also with its problem.
const Lesson *course_find(const Course *course, const char *id, GError **error);
