#include "course/workspace/error.h"

GQuark workspace_error_quark(void) {
    return g_quark_from_static_string("cudalab-workspace-error");
}
