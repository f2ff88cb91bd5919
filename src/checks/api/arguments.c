// Finds a launch whose arguments do not fit its kernel's parameters. The compiler checks that for
// <<<>>>; the other calls take bytes. Only the tool knows the types of what the pointers lead to,
// so it is told where each argument lies.
#include <inttypes.h>
#include <string.h>

#include "checks/report/check.h"
#include "wire/site.h"

typedef struct {
    Check check;
    GHashTable *reported; // the set of launches, by their sites and kernels
} ArgumentsCheck;

static WireValueClass class_of(const PtxVariable *parameter) {
    switch (ptx_type_class(parameter->type)) {
    case PTX_CLASS_FLOAT:
        return WIRE_VALUE_REAL;
    case PTX_CLASS_BITS:
        return parameter->type == PTX_B8 ? WIRE_VALUE_STRUCT : WIRE_VALUE_BITS;
    default:
        return WIRE_VALUE_INTEGER;
    }
}

// A pointer that leads to no known variable may lead nowhere.
static int64_t bits_of(const void *argument, WireVariable holder, uint64_t size) {
    if (!holder.instruction && !holder.offset)
        return 0;
    int32_t narrow = 0;
    int64_t wide = 0;
    if (size == sizeof narrow)
        memcpy(&narrow, argument, size);
    else if (size == sizeof wide)
        memcpy(&wide, argument, size);
    return size == sizeof narrow ? narrow : wide;
}

static void send_arguments(const KernelArguments *arguments) {
    const PtxFunction *kernel = arguments->kernel->function->ptx;
    g_autofree char *name = wire_demangle(kernel->name);
    for (guint i = 0; i < kernel->parameters->len; i++) {
        const PtxVariable *parameter = kernel->parameters->pdata[i];
        const WireVariable holder = wire_locate_variable(arguments->pointers[i]);
        wire_report_argument(&(WireArgument){
            .site = arguments->caller.site,
            .kernel = name,
            .name = describe_parameter(arguments->kernel, i),
            .number = i + 1,
            .count = kernel->parameters->len,
            .size = parameter->size,
            .value_class = class_of(parameter),
            .slots = wire_locate_variable(arguments->pointers),
            .holder = holder,
            .bits = bits_of(arguments->pointers[i], holder, parameter->size),
        });
    }
}

// CUDA itself refuses a buffer that is too large.
static void check_buffer(Findings *findings, const KernelArguments *arguments) {
    const Kernel *kernel = arguments->kernel;
    if (arguments->packed_size > 0 && arguments->packed_size < kernel->parameters_size)
        findings_report(
            findings,
            &(CheckFinding){FINDING_BAD_ARGUMENT, .place = {.site = arguments->caller.site},
                            .kernel = kernel},
            "the buffer of arguments holds %" PRIu64 " bytes, but the kernel's %u "
            "parameters take %u, with each at a multiple of its own size",
            arguments->packed_size, kernel->parameter_offsets->len, kernel->parameters_size);
}

static void on_passing_arguments(Listener *self, const KernelArguments *arguments) {
    if (arguments->is_packed) {
        check_buffer(findings_of(self), arguments);
    } else if (arguments->pointers && !g_str_equal(arguments->caller.api, "launch")) {
        char *key =
            g_strdup_printf("%u %p", arguments->caller.site, (const void *)arguments->kernel);
        if (g_hash_table_add(((ArgumentsCheck *)self)->reported, key))
            send_arguments(arguments);
    }
}

DEFINE_CHECK(arguments) {
    ArgumentsCheck *check = g_new0(ArgumentsCheck, 1);
    check->check.listener = (Listener){.passing_arguments = on_passing_arguments};
    check->reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return &check->check;
}
