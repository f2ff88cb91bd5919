#include "sim/core/frame.h"

#include <string.h>

#include "ptx/debug_info.h"
#include "sim/core/worker_context.h"

static Frame *frame_new(const Code *code) {
    Frame *frame = g_aligned_alloc0(1, sizeof(Frame) + code->registers_size, _Alignof(Frame));
    for (guint i = 0; i < code->constants->len; i++) {
        const Constant constant = g_array_index(code->constants, Constant, i);
        lanes_fill(frame->registers + constant.slot, constant.wide, constant.bits);
    }
    g_ptr_array_add(worker->frames, frame);
    return frame;
}

void frame_free(void *frame) {
    g_free(((Frame *)frame)->shadows);
    g_aligned_free(frame);
}

static Frame **spares_of(const Code *code) {
    GPtrArray *spares = worker->spare_frames;
    if (code->serial >= spares->len)
        g_ptr_array_set_size(spares, (gint)code->serial + 1);
    return (Frame **)&spares->pdata[code->serial];
}

// Frames are kept for the function's next call, which saves filling in their constants again.
Frame *frame_enter(Function *function, Frame *caller, const Instruction *call, LaneMask lanes) {
    const Code *code = code_of(function);
    Frame **spares = spares_of(code);
    Frame *frame = *spares ? *spares : frame_new(code);
    *spares = frame->caller;
    for (guint i = 0; i < code->unset->len; i++) {
        const UnsetRegister *unset = &g_array_index(code->unset, UnsetRegister, i);
        lanes_fill(frame->registers + unset->slot, unset->wide, 0);
    }

    frame->function = function;
    frame->caller = caller;
    frame->call = call;
    frame->lanes = lanes;
    frame->depth = caller ? caller->depth + 1 : 0;
    frame->stack_start = caller ? (uint32_t)round_up(caller->stack_end, code->stack_alignment) : 0;
    frame->stack_end = frame->stack_start + code->stack_size;
    return frame;
}

void frame_leave(Frame *frame, LaneMask lanes) {
    frame->lanes &= ~lanes;
    if (frame->lanes != 0)
        return;
    Frame **spares = spares_of(frame->function->code);
    frame->caller = *spares;
    *spares = frame;
}

// Parts of the paths of the toolkit's and the host compiler's headers, wherever they are installed.
static const char *const LIBRARY_FOLDERS[] = {
    "/bin/../",      "/targets/x86_64-linux/", "/include/cccl/", "/include/thrust/",
    "/include/cub/", "/include/cuda/",         "/include/c++/",  "/lib/gcc/",
    "/usr/include/",
};

bool place_is_in_library(SourcePlace place) {
    for (size_t i = 0; place.file && i < G_N_ELEMENTS(LIBRARY_FOLDERS); i++)
        if (strstr(place.file, LIBRARY_FOLDERS[i]))
            return true;
    return false;
}

static SourcePlace place_of(const Function *function, const PtxLocation *location) {
    const char *path = location ? ptx_file_path(function->unit->module, location) : NULL;
    return path ? (SourcePlace){path, location->line, 0} : (SourcePlace){0};
}

bool frame_is_in_library(const Frame *frame, const Instruction *instruction) {
    return place_is_in_library(place_of(frame->function, instruction->ptx->location));
}

bool instruction_is_library(const Function *function, const PtxInstruction *instruction) {
    return instruction->location ? place_is_in_library(place_of(function, instruction->location))
                                 : g_hash_table_size(function->unit->module->files) > 0;
}

static bool is_students(SourcePlace place) {
    return place.file && !place_is_in_library(place);
}

// Under -G only the DWARF says where a function was inlined. A library's own code is spared the
// search, since its DWARF can be vast.
static SourcePlace inlined_call_of(const Function *function, const PtxInstruction *instruction) {
    const PtxInstruction *first = (const PtxInstruction *)function->ptx->instructions->data;
    if (!instruction->location || !is_students(place_of(function, first->location)))
        return (SourcePlace){0};
    for (const DebugScope *scope =
             debug_info_scope_at(debug_info_of(function->unit->module), function->ptx,
                                 position_in(function->ptx, instruction));
         scope; scope = scope->parent) {
        const SourcePlace place =
            place_of(function, &(PtxLocation){.file = scope->call_file, .line = scope->call_line});
        if (is_students(place))
            return place;
    }
    return (SourcePlace){0};
}

SourcePlace function_place(const Function *function, const PtxInstruction *instruction) {
    for (const PtxLocation *at = instruction->location; at; at = at->inlined_at) {
        const SourcePlace place = place_of(function, at);
        if (is_students(place))
            return place;
    }
    return inlined_call_of(function, instruction);
}

SourcePlace frame_place(const Frame *frame, const Instruction *instruction) {
    for (; frame; instruction = frame->call, frame = frame->caller) {
        const SourcePlace place = function_place(frame->function, instruction->ptx);
        if (place.file)
            return place;
    }
    return (SourcePlace){0};
}
