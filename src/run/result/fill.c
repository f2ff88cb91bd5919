#include "run/result/fill.h"

#include <inttypes.h>
#include <string.h>

// The types are named as debug information names them, and CUDA's vector types count as their
// components.
static char *value_as(const char *type, uint8_t byte) {
    union {
        float narrow;
        double wide;
        uint64_t bits;
    } value;
    memset(&value, byte, sizeof value);
    if (g_regex_match_simple("^float[1-4]?$", type, 0, 0))
        return g_strdup_printf("%g", (double)value.narrow);
    if (g_regex_match_simple("^double[1-4]?$", type, 0, 0))
        return g_strdup_printf("%g", value.wide);
    if (!g_regex_match_simple("(^u?| )int[1-4]?$", type, 0, 0))
        return NULL;
    const int unused_bits = strstr(type, "short") ? 48 : strstr(type, "long") ? 0 : 32;
    if (g_str_has_prefix(type, "u") || strstr(type, "unsigned"))
        return g_strdup_printf("%" PRIu64, value.bits >> unused_bits);
    return g_strdup_printf("%" PRId64, (int64_t)value.bits >> unused_bits);
}

char *fill_mismatch(const char *api, const HostVariable *pointer, uint8_t byte) {
    g_autofree char *value = pointer->pointee ? value_as(pointer->pointee, byte) : NULL;
    if (!value)
        return NULL;
    return g_strdup_printf("%s sets every byte to %d, so each %s in `%s` becomes %s", api,
                           (int8_t)byte, pointer->pointee, pointer->name, value);
}
