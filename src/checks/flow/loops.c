#include "checks/flow/loops.h"

#include "ptx/flow.h"

static bool has_target(const PtxInstruction *instruction) {
    return ptx_is_branch(instruction) && instruction->operand_count > 0 &&
           instruction->operands[0].kind == PTX_OPERAND_LABEL;
}

static uint32_t target_of(const PtxFunction *function, const PtxInstruction *branch) {
    return g_array_index(function->labels, uint32_t, branch->operands[0].index);
}

uint32_t successors_of(const PtxFunction *function, uint32_t position, uint32_t successors[2]) {
    const PtxInstruction *instruction = ptx_instruction_at(function, position);
    const bool ends = g_str_has_prefix(instruction->opcode, "ret") ||
                      g_str_has_prefix(instruction->opcode, "exit") ||
                      g_str_has_prefix(instruction->opcode, "trap");
    uint32_t count = 0;
    if (has_target(instruction) && target_of(function, instruction) < function->instructions->len)
        successors[count++] = target_of(function, instruction);
    if ((instruction->guard || !(ends || has_target(instruction))) &&
        position + 1 < function->instructions->len)
        successors[count++] = position + 1;
    return count;
}

PtxLoop innermost_loop(const PtxFunction *function, uint32_t position) {
    PtxLoop loop = {0};
    for (uint32_t at = position; at < function->instructions->len; at++) {
        const PtxInstruction *instruction = ptx_instruction_at(function, at);
        const uint32_t target =
            has_target(instruction) ? target_of(function, instruction) : UINT32_MAX;
        if (target <= position && target >= loop.first)
            loop = (PtxLoop){target, at};
    }
    return loop;
}

// For each position of the loop, from its first, whether `goal` can be reached from there.
static bool *find_ways_to(const PtxFunction *function, PtxLoop loop, uint32_t goal) {
    bool *leads = g_new0(bool, loop.last - loop.first + 1);
    leads[goal - loop.first] = true;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t at = loop.last + 1; at-- > loop.first;) {
            uint32_t next[2];
            for (uint32_t i = successors_of(function, at, next);
                 i-- > 0 && !leads[at - loop.first];)
                if (next[i] >= loop.first && next[i] <= loop.last && leads[next[i] - loop.first])
                    changed = leads[at - loop.first] = true;
        }
    }
    return leads;
}

GArray *loop_exits(const PtxFunction *function, uint32_t position) {
    GArray *exits = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    const PtxLoop loop = innermost_loop(function, position);
    if (loop.last == 0)
        return exits;
    g_autofree bool *leads = find_ways_to(function, loop, position);
    for (uint32_t at = loop.first; at <= loop.last; at++) {
        uint32_t next[2];
        uint32_t ways_back = 0;
        for (uint32_t i = successors_of(function, at, next); i-- > 0;)
            ways_back +=
                next[i] >= loop.first && next[i] <= loop.last && leads[next[i] - loop.first];
        const PtxInstruction *instruction = ptx_instruction_at(function, at);
        if (instruction->guard && has_target(instruction) && ways_back == 1)
            g_array_append_val(exits, at);
    }
    return exits;
}
