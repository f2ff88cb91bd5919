#include "debugger/frames/eval_context.h"

#include "debugger/frames/dwarf_fixups.h"
#include "sim/core/device.h"
#include "wire/report.h"

G_DEFINE_QUARK(inspect_error, inspect_error)

const Path *warp_path_of(const Warp *warp, uint32_t lane) {
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (lanes_have(path->lanes, lane))
            return path;
    return NULL;
}

EvalContext eval_context_of(const StopState *stop, uint32_t thread) {
    EvalContext context = {.allocations = stop->allocations};
    if (!stop->block)
        return context;
    context.warp = &stop->block->warps[thread / WARP_SIZE];
    context.lane = thread % WARP_SIZE;
    const Path *path = warp_path_of(context.warp, context.lane);
    context.frame = path ? path->frame : NULL;
    context.instruction = path ? path->next : NULL;
    return context;
}

void eval_context_clear(EvalContext *context) {
    g_clear_error(&context->error);
}

void eval_fail(EvalContext *context, InspectError code, const char *format, ...) {
    if (context->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    context->error = g_error_new_literal(INSPECT_ERROR, code, valid);
}

bool eval_require_call(EvalContext *context) {
    if (!context->warp)
        eval_fail(context, INSPECT_ERROR_REFUSED,
                  "No kernel is running at this moment. Step into one first.");
    else if (!context->frame)
        eval_fail(context, INSPECT_ERROR_REFUSED, "This thread has finished.");
    else if (!eval_activation(context).point.frame)
        eval_fail(context, INSPECT_ERROR_REFUSED, "There is no frame %u.", context->level);
    return !context->error;
}

Activation activation_at(const Frame *frame, const Instruction *instruction, uint32_t lane) {
    if (!frame)
        return (Activation){0};
    const Function *function = frame->function;
    const uint32_t position = position_in(function->ptx, instruction->ptx);
    const PtxLocation *location = instruction->ptx->location;
    dwarf_fixups_apply(function);
    return (Activation){
        {frame, lane, position},
        debug_info_scope_at(debug_info_of(function->unit->module), function->ptx, position),
        location ? location->file : 0,
        location ? location->line : 0,
    };
}

Activation activation_caller(Activation activation) {
    const DebugScope *routine = scope_routine(activation.scope);
    const ProgramPoint point = activation.point;
    if (routine && routine->parent)
        return (Activation){point, routine->parent, routine->call_file, routine->call_line};
    return activation_at(point.frame->caller, point.frame->call, point.lane);
}

SourcePlace activation_place(Activation activation) {
    const char *path = ptx_file_path(activation.point.frame->function->unit->module,
                                     &(PtxLocation){.file = activation.file});
    return path ? (SourcePlace){path, .line = activation.line} : (SourcePlace){0};
}

char *activation_name(Activation activation) {
    const DebugScope *routine = scope_routine(activation.scope);
    return wire_demangle(routine && routine->parent ? routine->function
                                                    : activation.point.frame->function->ptx->name);
}

// Frames in a library are skipped, unless the kernel has no others.
Activation eval_activation(const EvalContext *context) {
    const Activation innermost = activation_at(context->frame, context->instruction, context->lane);
    Activation call = innermost;
    while (call.point.frame && place_is_in_library(activation_place(call)))
        call = activation_caller(call);
    call = call.point.frame ? call : innermost;
    for (uint32_t i = 0; i < context->level && call.point.frame; i++)
        call = activation_caller(call);
    return call;
}

bool variable_is_users(const CompileUnit *unit, const DebugVariable *variable) {
    const char *path = ptx_file_path(unit->module, &(PtxLocation){.file = variable->file});
    return variable->line > 0 && !(path && place_is_in_library((SourcePlace){.file = path}));
}

GPtrArray *eval_units(const EvalContext *context) {
    GPtrArray *units = g_ptr_array_new();
    if (context->frame)
        g_ptr_array_add(units, (void *)context->frame->function->unit);
    for (guint i = 0; i < device.functions->len; i++) {
        const Function *function = device.functions->pdata[i];
        if (!g_ptr_array_find(units, function->unit, NULL))
            g_ptr_array_add(units, (void *)function->unit);
    }
    return units;
}
