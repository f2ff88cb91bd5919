#include "support/record.h"

#include "run/build/toolkit.h"
#include "support/check.h"

// CUDA 12 has another status for a launch of a shape that no GPU takes, and so has its shim.
void assert_matches_record(const char *actual, const char *record) {
    g_autoptr(Toolkit) toolkit = toolkit_find(NULL);
    assert_non_null(toolkit);
    g_autoptr(GRegex) old_status = g_regex_new("cudaErrorInvalidConfiguration(?! \\()", 0, 0, NULL);
    g_autofree char *as_in_13 =
        g_regex_replace_literal(old_status, actual, -1, 0, "cudaErrorInvalidValue", 0, NULL);
    assert_same_lines(toolkit->major == 12 ? as_in_13 : actual, record);
}
