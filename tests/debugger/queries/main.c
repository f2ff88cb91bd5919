#include "stops.h"

int main(void) {
    g_setenv("CUDALAB_RUNTIME_DIR", RUNTIME_FOLDER, true);
    return run_value_tests() + run_expression_tests() + run_query_tests() > 0;
}
