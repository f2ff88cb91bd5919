#include "course/lesson/error.h"

GQuark course_error_quark(void) {
    return g_quark_from_static_string("cudalab-course-error");
}
