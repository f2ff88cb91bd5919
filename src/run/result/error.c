#include "run/result/error.h"

GQuark run_error_quark(void) {
    return g_quark_from_static_string("cudalab-run-error");
}
