#include "run/symbols/arguments.h"

#include <float.h>
#include <inttypes.h>

static const char *const NOUNS[] = {
    [WIRE_VALUE_INTEGER] = "an integer or a pointer",
    [WIRE_VALUE_REAL] = "a floating-point number",
    [WIRE_VALUE_BITS] = "a value",
    [WIRE_VALUE_STRUCT] = "a struct",
};

// Whether the bits are those of an everyday integer or pointer. As a floating-point number they
// would be subnormal, or a NaN that no operation gives.
static bool looks_like_integer(const KernelParameter *parameter) {
    const int digits = parameter->size == sizeof(float) ? FLT_MANT_DIG : DBL_MANT_DIG;
    const int64_t smallest_normal = INT64_C(1) << (digits - 1);
    return parameter->bits < smallest_normal && parameter->bits > -smallest_normal / 2;
}

// For an integer in place of a floating-point number of its size, or the reverse. A program may
// pass one's bits in the other on purpose, so the value decides.
static bool bits_fit(const KernelParameter *parameter, Severity *severity) {
    if (parameter->value_class == WIRE_VALUE_REAL)
        return parameter->bits == 0 || !looks_like_integer(parameter);
    // The kernel may turn the integer back, as __int_as_float does.
    *severity = SEVERITY_WARNING;
    return looks_like_integer(parameter);
}

// An array of bytes may hold anything. So may the rest of a variable, for all that is known of a
// struct.
static bool fits(const KernelParameter *parameter, const HostVariable *argument,
                 Severity *severity) {
    if (parameter->value_class == WIRE_VALUE_STRUCT ||
        (argument->size == 1 && argument->elements > 1))
        return argument->remaining >= parameter->size;
    if (parameter->value_class != WIRE_VALUE_BITS &&
        parameter->value_class != argument->value_class)
        return argument->size == parameter->size && argument->value_class != WIRE_VALUE_STRUCT &&
               bits_fit(parameter, severity);
    // The first bytes of a small integer are its value.
    if (argument->value_class == WIRE_VALUE_INTEGER && argument->type &&
        argument->size > parameter->size)
        *severity = SEVERITY_WARNING;
    return argument->size == parameter->size;
}

char *argument_mismatch(const KernelParameter *parameter, const HostVariable *slots,
                        const HostVariable *argument, Severity *severity) {
    *severity = SEVERITY_ERROR;
    if (slots && slots->elements > 0 && parameter->number > slots->elements)
        return parameter->number > slots->elements + 1
                   ? NULL
                   : g_strdup_printf("the kernel has %" PRIu64 " parameters, but the list of "
                                     "arguments that starts at `%s` holds only %" PRIu64,
                                     parameter->count, slots->name, slots->elements);
    if (!argument || fits(parameter, argument, severity))
        return NULL;
    g_autofree char *name =
        parameter->name ? g_strdup_printf(" `%s`", parameter->name) : g_strdup("");
    return g_strdup_printf(
        "argument %" PRIu64 " is `%s` (%s, %" PRIu64 " byte%s), but the kernel's "
        "parameter%s is %s of %" PRIu64 " byte%s",
        parameter->number, argument->name, argument->type ? argument->type : "a pointer",
        argument->size, argument->size == 1 ? "" : "s", name, NOUNS[parameter->value_class],
        parameter->size, parameter->size == 1 ? "" : "s");
}
