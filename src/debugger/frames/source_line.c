#include "debugger/frames/source_line.h"

#include "debugger/frames/eval_context.h"

enum { LINE_BITS = 22 };

static struct {
    SourceLine *lines; // by an instruction's serial
    uint32_t count;
} table;

// nvcc gives the loads of the parameters a location of their own. No variable has its value yet.
static bool is_prologue(const PtxFunction *function, const PtxInstruction *instruction) {
    const PtxInstruction *all = (const PtxInstruction *)function->instructions->data;
    const guint count = function->instructions->len;
    return count > 0 && instruction->location == all->location &&
           all[count - 1].location != all->location;
}

SourcePlace source_place_of(const Function *function, const PtxInstruction *instruction) {
    const SourcePlace place = function_place(function, instruction);
    return instruction->is_synthetic || is_prologue(function->ptx, instruction) ? (SourcePlace){0}
                                                                                : place;
}

static bool is_library_file(const Function *function, uint32_t file) {
    return place_is_in_library(
        (SourcePlace){.file = ptx_file_path(function->unit->module, &(PtxLocation){.file = file})});
}

// A library's function that is inlined counts as a part of the line that calls it.
static uint32_t inlined_depth(const Function *function, const PtxInstruction *instruction) {
    if (!instruction->location)
        return 0;
    const uint32_t position = position_in(function->ptx, instruction);
    uint32_t file = instruction->location->file;
    uint32_t depth = 0;
    for (const DebugScope *scope =
             debug_info_scope_at(debug_info_of(function->unit->module), function->ptx, position);
         scope && scope->parent; scope = scope->parent) {
        if (scope->function) {
            depth += depth > 0 || !is_library_file(function, file);
            file = scope->call_file;
        }
    }
    return depth;
}

G_GNUC_NO_INLINE static void fill_entry(const Function *function, const Instruction *instruction) {
    if (instruction->serial >= table.count) {
        const uint32_t count = 2 * instruction->serial + 1;
        table.lines = g_renew(SourceLine, table.lines, count);
        while (table.count < count)
            table.lines[table.count++] = (SourceLine){0};
    }
    const SourcePlace place = source_place_of(function, instruction->ptx);
    table.lines[instruction->serial] = (SourceLine){
        .place = place,
        .key = place.file ? g_quark_from_string(place.file) << LINE_BITS ^ place.line : 0,
        .inlined = inlined_depth(function, instruction->ptx),
        .is_known = true,
    };
}

const SourceLine *source_line_of(const Function *function, const Instruction *instruction) {
    if (instruction->serial >= table.count || !table.lines[instruction->serial].is_known)
        fill_entry(function, instruction);
    return &table.lines[instruction->serial];
}

uint32_t source_level_of(const Frame *frame, const Instruction *instruction) {
    uint32_t level = frame->depth;
    for (; frame; instruction = frame->call, frame = frame->caller)
        level += source_line_of(frame->function, instruction)->inlined;
    return level;
}

char *source_function_of(const Frame *frame, const Instruction *instruction) {
    return activation_name(
        eval_activation(&(EvalContext){.frame = frame, .instruction = instruction}));
}
