#include "grade/error.h"

GQuark grade_error_quark(void) {
    return g_quark_from_static_string("cudalab-grade-error");
}
