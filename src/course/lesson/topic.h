// What lessons are about: the statuses and the kinds of finding, and finding lessons by them.
#pragma once

#include "course/lesson/course.h"

typedef struct {
    bool is_status;
    StatusFamily family;
    int status;
    FindingKind kind; // if it is no status
} Topic;

// Returns an array of Topic: those that a name, a number or the library's own message stands for,
// in any letter case. It fails, and names the nearest, if there is none.
GArray *topics_named(const char *text, GError **error);

// Every topic that a lesson of the course teaches: the statuses, and then the kinds of finding.
GArray *topics_taught(const Course *course);

// "cudaErrorIllegalAddress" or "race". The string is static.
const char *topic_name(Topic topic);

// The runtime and the driver give one number the same meaning, so a lesson teaches both.
bool lesson_teaches(const Lesson *lesson, Topic topic);

// Returns an array of CourseEntry: the lessons whose names, symptoms or topics have every word of
// `query`, in any letter case. A number must be that of a status.
GPtrArray *course_search(const Course *course, const char *query);
