#include "debug/source_line.h"

#include "debug/inspect/inspect.h"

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

Place source_place_of(const Function *function, const PtxInstruction *instruction) {
    const Place place = function_place(function, instruction);
    return instruction->is_made_up || is_prologue(function->ptx, instruction) ? (Place){0} : place;
}

G_GNUC_NO_INLINE static void learn(const Function *function, const Instruction *instruction) {
    if (instruction->serial >= table.count) {
        const uint32_t count = 2 * instruction->serial + 1;
        table.lines = g_renew(SourceLine, table.lines, count);
        while (table.count < count)
            table.lines[table.count++] = (SourceLine){0};
    }
    const Place place = source_place_of(function, instruction->ptx);
    table.lines[instruction->serial] = (SourceLine){
        .place = place,
        .key = place.file ? g_quark_from_string(place.file) << LINE_BITS ^ place.line : 0,
        .inlined =
            instruction->ptx->location ? inspect_inlined_depth(function, instruction->ptx) : 0,
        .is_known = true,
    };
}

const SourceLine *source_line_of(const Function *function, const Instruction *instruction) {
    if (instruction->serial >= table.count || !table.lines[instruction->serial].is_known)
        learn(function, instruction);
    return &table.lines[instruction->serial];
}

uint32_t source_level_of(const Frame *frame, const Instruction *instruction) {
    uint32_t level = frame->depth;
    for (; frame; instruction = frame->call, frame = frame->caller)
        level += source_line_of(frame->function, instruction)->inlined;
    return level;
}
