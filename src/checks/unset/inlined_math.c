#include "checks/unset/inlined_math.h"

#include <string.h>

#include "ptx/flow.h"

// The tables of libdevice are read with ld.global.nc, and its long paths are functions.
static bool only_computes(const PtxInstruction *instruction) {
    static const char *const PRIVATE[] = {"ld.local.", "st.local.", "ld.param.",
                                          "st.param.", "ld.const.", "ld.global.nc."};
    static const char *const EFFECTS[] = {
        "ld",   "st",  "atom", "red", "cp.",  "bar", "mbarrier", "shfl", "vote", "match",  "tex",
        "tld4", "sul", "sus",  "sur", "wmma", "mma", "brx",      "ret",  "exit", "membar", "trap"};
    if (g_str_has_prefix(instruction->opcode, "call")) {
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            if (instruction->operands[i].kind == PTX_OPERAND_FUNCTION)
                return g_str_has_prefix(instruction->operands[i].name, "__internal_");
        return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(PRIVATE); i++)
        if (g_str_has_prefix(instruction->opcode, PRIVATE[i]))
            return true;
    for (size_t i = 0; i < G_N_ELEMENTS(EFFECTS); i++)
        if (g_str_has_prefix(instruction->opcode, EFFECTS[i]))
            return false;
    return true;
}

// The moves and jumps that join branches may have any line.
static bool is_on_line(const PtxInstruction *instruction, const PtxLocation *line) {
    const PtxLocation *own = instruction->location;
    return !own || own->line == 0 || (own->line == line->line && own->file == line->file) ||
           g_str_has_prefix(instruction->opcode, "mov.") ||
           (ptx_is_branch(instruction) && !instruction->guard);
}

// Marks in `seen` the positions that the branch leads to without passing `join`. Returns whether
// all of them only compute on its line.
static bool computes_until(const PtxFunction *function, uint32_t branch, uint32_t join,
                           bool *seen) {
    const PtxLocation *line = ptx_instruction_at(function, branch)->location;
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_val(pending, branch);
    bool computes = true;
    for (guint i = 0; i < pending->len; i++) {
        const uint32_t position = g_array_index(pending, uint32_t, i);
        if (position == join || seen[position])
            continue;
        seen[position] = true;
        const PtxInstruction *instruction =
            position < function->instructions->len ? ptx_instruction_at(function, position) : NULL;
        if (!instruction || !only_computes(instruction) || !is_on_line(instruction, line)) {
            computes = false;
            continue;
        }
        const uint32_t next = position + 1;
        if (!ptx_is_branch(instruction) || instruction->guard)
            g_array_append_val(pending, next);
        if (ptx_is_branch(instruction))
            g_array_append_val(
                pending, g_array_index(function->labels, uint32_t, instruction->operands->index));
    }
    return computes;
}

bool inlined_math_has_branch(const Function *function, const PtxInstruction *branch) {
    const PtxFunction *ptx = function->ptx;
    if (function->unit->module->is_debug || !branch->location || !ptx_is_branch(branch))
        return false;
    const uint32_t position = (uint32_t)(branch - ptx_instruction_at(ptx, 0));
    const size_t count = ptx->instructions->len + 1;
    g_autofree bool *reached = g_new0(bool, count);
    g_autofree bool *seen = g_new(bool, count);
    computes_until(ptx, position, UINT32_MAX, reached);
    for (guint i = 0; i < ptx->labels->len; i++) {
        const uint32_t join = g_array_index(ptx->labels, uint32_t, i);
        if (join < count && reached[join] && join != position &&
            computes_until(ptx, position, join, memset(seen, 0, count)))
            return true;
    }
    return false;
}
