// Why a course or a lesson cannot be used. A message about a file starts "PATH:LINE: ".
#pragma once

#include <glib.h>

#define COURSE_ERROR course_error_quark()
GQuark course_error_quark(void);

typedef enum {
    COURSE_ERROR_NOT_FOUND, // no such course, lesson, step or case
    COURSE_ERROR_MALFORMED,
    COURSE_ERROR_NO_PATCH, // GNU patch is not installed
} CourseError;
