// printf and assert in kernels. Work runs only when the host waits for it, which is also when a GPU
// hands over its output, so both write straight to the program's own streams.
#include <stdio.h>
#include <string.h>

#include "sim/alu/format.h"
#include "sim/builtins/builtin.h"
#include "sim/core/access.h"
#include "sim/core/block.h"
#include "sim/core/device.h"

// The caller has packed the arguments one after another, each aligned to its size.
typedef struct {
    const BuiltinCall *call;
    uint64_t next;
    uint64_t count;
} PrintfArguments;

static uint64_t next_argument(PrintfArguments *arguments, uint32_t size) {
    uint64_t value = 0;
    arguments->next = round_up(arguments->next, size);
    // With no arguments at all the list is a null pointer, and hardware prints rubbish.
    if (arguments->next >= ARENA_START)
        access_bytes(arguments->call->warp, arguments->call->lane, ACCESS_READ, arguments->next,
                     &value, size);
    arguments->next += size;
    arguments->count++;
    return value;
}

// The specification is the program's own, cut down to one conversion whose type is checked here.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void convert(GString *text, const char *specification, char conversion,
                    PrintfArguments *arguments) {
    const bool is_long = strpbrk(specification, "lzjt") != NULL;
    if (conversion == 's') {
        const uint64_t address = next_argument(arguments, sizeof address);
        const char *dot = strchr(specification, '.');
        const size_t most = dot ? g_ascii_strtoull(dot + 1, NULL, 10) : SIZE_MAX;
        g_autofree char *string = address ? access_read_string(arguments->call->warp,
                                                               arguments->call->lane, address, most)
                                          : NULL;
        g_string_append_printf(text, specification, string ? string : "(null)");
    } else if (conversion == 'p') {
        g_string_append_printf(text, specification,
                               (void *)next_argument(arguments, sizeof(void *)));
    } else if (strchr("eEfFgGaA", conversion)) {
        g_string_append_printf(text, specification,
                               double_from_bits(next_argument(arguments, sizeof(double))));
    } else if (is_long) {
        g_string_append_printf(text, specification, next_argument(arguments, sizeof(uint64_t)));
    } else {
        g_string_append_printf(text, specification,
                               (uint32_t)next_argument(arguments, sizeof(uint32_t)));
    }
}
#pragma GCC diagnostic pop

// Formats the conversion that starts at `percent`, and returns what follows it.
static const char *format_conversion(GString *text, const char *percent,
                                     PrintfArguments *arguments) {
    g_autoptr(GString) specification = g_string_new("%");
    const char *at = percent + 1;
    // A GPU takes a width from its arguments but not a precision, and prints "%.*s" as it stands.
    for (; *at != '\0' && strchr("-+ #.*0123456789", *at) && !g_str_has_prefix(at, ".*"); at++) {
        if (*at == '*')
            g_string_append_printf(specification, "%d",
                                   (int32_t)next_argument(arguments, sizeof(int32_t)));
        else
            g_string_append_c(specification, *at);
    }
    const size_t length = strspn(at, "hlzjt");
    const char conversion = at[length];
    if (conversion == '\0' || !strchr("diouxXcspeEfFgGaA", conversion)) {
        g_string_append_c(text, '%');
        return percent + 1 + (percent[1] == '%');
    }

    if (strchr("diouxX", conversion))
        g_string_append_len(specification, at, (gssize)length);
    g_string_append_c(specification, conversion);
    convert(text, specification->str, conversion, arguments);
    return at + length + 1;
}

// Unlike the host's printf, it returns the number of arguments.
uint64_t builtin_printf(const BuiltinCall *call) {
    const uint64_t address = builtin_integer_argument(call, 0);
    g_autofree char *format =
        address ? access_read_string(call->warp, call->lane, address, SIZE_MAX) : NULL;
    if (!format)
        return UINT64_MAX;

    PrintfArguments arguments = {call, builtin_integer_argument(call, 1), 0};
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = format; *at != '\0' && !device.fault;) {
        if (*at == '%')
            at = format_conversion(text, at, &arguments);
        else
            g_string_append_c(text, *at++);
    }
    for (size_t i = 0; i < text->len; i++)
        if (g_ascii_isalnum(text->str[i]))
            device_perturb(&text->str[i], 1);
    if (device.muted)
        device_raise_error(
            &(DeviceError){DEVICE_ERROR_LOST_OUTPUT, FAULT_NONE, call->warp, .lane = call->lane});
    else if (!device.fault)
        (void)fwrite(text->str, 1, text->len, stdout);
    return arguments.count;
}

// __assertfail(condition, file, line, function, character size)
uint64_t builtin_assert_fail(const BuiltinCall *call) {
    Warp *warp = call->warp;
    device.fault = FAULT_NONE;
    g_autofree char *condition =
        access_read_string(warp, call->lane, builtin_integer_argument(call, 0), SIZE_MAX);
    g_autofree char *file =
        access_read_string(warp, call->lane, builtin_integer_argument(call, 1), SIZE_MAX);
    g_autofree char *function =
        access_read_string(warp, call->lane, builtin_integer_argument(call, 3), SIZE_MAX);
    if (!condition || !file || !function)
        return 0;

    const Dim3 block = warp->block->index;
    const Dim3 thread = warp_thread(warp, call->lane);
    if (!device.muted)
        (void)fprintf(stderr,
                      "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
                      file, (uint32_t)builtin_integer_argument(call, 2), function, block.x, block.y,
                      block.z, thread.x, thread.y, thread.z, condition);
    device_raise_error(
        &(DeviceError){DEVICE_ERROR_ASSERT, FAULT_ASSERT, warp, call->lane, .text = condition});
    return 0;
}
