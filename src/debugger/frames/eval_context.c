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

Viewpoint viewpoint_of(const Scene *scene, uint32_t thread) {
    Viewpoint viewpoint = {.allocations = scene->allocations};
    if (!scene->block)
        return viewpoint;
    viewpoint.warp = &scene->block->warps[thread / WARP_SIZE];
    viewpoint.lane = thread % WARP_SIZE;
    const Path *path = warp_path_of(viewpoint.warp, viewpoint.lane);
    viewpoint.frame = path ? path->frame : NULL;
    viewpoint.instruction = path ? path->next : NULL;
    return viewpoint;
}

void viewpoint_clear(Viewpoint *viewpoint) {
    g_clear_error(&viewpoint->error);
}

void viewpoint_fail(Viewpoint *viewpoint, InspectError code, const char *format, ...) {
    if (viewpoint->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    viewpoint->error = g_error_new_literal(INSPECT_ERROR, code, valid);
}

bool viewpoint_needs_call(Viewpoint *viewpoint) {
    if (!viewpoint->warp)
        viewpoint_fail(viewpoint, INSPECT_ERROR_REFUSED,
                       "No kernel is running at this moment. Step into one first.");
    else if (!viewpoint->frame)
        viewpoint_fail(viewpoint, INSPECT_ERROR_REFUSED, "This thread has finished.");
    else if (!viewpoint_activation(viewpoint).walker.frame)
        viewpoint_fail(viewpoint, INSPECT_ERROR_REFUSED, "There is no frame %u.", viewpoint->level);
    return !viewpoint->error;
}

Activation activation_at(const Frame *frame, const Instruction *instruction, uint32_t lane) {
    if (!frame)
        return (Activation){0};
    const Function *function = frame->function;
    const uint32_t position = position_in(function->ptx, instruction->ptx);
    const PtxLocation *location = instruction->ptx->location;
    omissions_repair(function);
    return (Activation){
        {frame, lane, position},
        debug_info_scope_at(debug_info_of(function->unit->module), function->ptx, position),
        location ? location->file : 0,
        location ? location->line : 0,
    };
}

Activation activation_caller(Activation activation) {
    const DebugScope *routine = scope_routine(activation.scope);
    const Walker walker = activation.walker;
    if (routine && routine->parent)
        return (Activation){walker, routine->parent, routine->call_file, routine->call_line};
    return activation_at(walker.frame->caller, walker.frame->call, walker.lane);
}

SourcePlace activation_place(Activation activation) {
    const char *path = ptx_file_path(activation.walker.frame->function->unit->module,
                                     &(PtxLocation){.file = activation.file});
    return path ? (SourcePlace){path, .line = activation.line} : (SourcePlace){0};
}

char *activation_name(Activation activation) {
    const DebugScope *routine = scope_routine(activation.scope);
    return wire_demangle(routine && routine->parent ? routine->function
                                                    : activation.walker.frame->function->ptx->name);
}

// A kernel that is wholly a library's has its own calls.
Activation viewpoint_activation(const Viewpoint *viewpoint) {
    const Activation innermost =
        activation_at(viewpoint->frame, viewpoint->instruction, viewpoint->lane);
    Activation call = innermost;
    while (call.walker.frame && place_is_in_library(activation_place(call)))
        call = activation_caller(call);
    call = call.walker.frame ? call : innermost;
    for (uint32_t i = 0; i < viewpoint->level && call.walker.frame; i++)
        call = activation_caller(call);
    return call;
}

bool variable_is_users(const CompileUnit *unit, const DebugVariable *variable) {
    const char *path = ptx_file_path(unit->module, &(PtxLocation){.file = variable->file});
    return variable->line > 0 && !(path && place_is_in_library((SourcePlace){.file = path}));
}

GPtrArray *viewpoint_units(const Viewpoint *viewpoint) {
    GPtrArray *units = g_ptr_array_new();
    if (viewpoint->frame)
        g_ptr_array_add(units, (void *)viewpoint->frame->function->unit);
    for (guint i = 0; i < device.functions->len; i++) {
        const Function *function = device.functions->pdata[i];
        if (!g_ptr_array_find(units, function->unit, NULL))
            g_ptr_array_add(units, (void *)function->unit);
    }
    return units;
}
