#include "checks/memory/load_use.h"

#include <string.h>

#include "checks/warp/shuffle_flow.h"

static bool mentions(const PtxOperand *operands, size_t count, const bool *nodes) {
    for (const PtxOperand *operand = operands; count-- > 0; operand++)
        if (operand->kind == PTX_OPERAND_REGISTER
                ? nodes[operand->index]
                : operand->item_count > 0 && mentions(operand->items, operand->item_count, nodes))
            return true;
    return false;
}

static void mark(const PtxOperand *operand, bool *nodes) {
    if (operand->kind == PTX_OPERAND_REGISTER)
        nodes[operand->index] = true;
    for (uint32_t i = 0; i < operand->item_count; i++)
        mark(&operand->items[i], nodes);
}

static bool only_rearranges(const char *opcode) {
    static const char *const PREFIXES[] = {"mov.", "cvt.u", "prmt.", "bfi."};
    for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++)
        if (g_str_has_prefix(opcode, PREFIXES[i]) && !strstr(opcode, ".f"))
            return true;
    return false;
}

// A struct is passed or returned as an array of bytes, and a number as a variable of its own size.
static bool passes_number(const PtxInstruction *store) {
    const PtxOperand *place = store->operands[0].item_count == 1 ? store->operands[0].items : NULL;
    return place && place->kind == PTX_OPERAND_VARIABLE && place->variable->space == PTX_PARAM &&
           place->variable->type != PTX_B8;
}

// Follows the values through the instructions after the load, in the order of the text.
bool load_only_copies(const Warp *warp) {
    const PtxFunction *function = warp->frame->function->ptx;
    const PtxInstruction *load = warp->instruction->ptx;
    const PtxInstruction *end =
        &g_array_index(function->instructions, PtxInstruction, function->instructions->len);
    g_autofree bool *nodes = g_new0(bool, function->registers->len);
    mark(&load->operands[0], nodes);

    for (const PtxInstruction *next = load + 1; next < end; next++) {
        if (next->operand_count < 2 ||
            !mentions(next->operands + 1, next->operand_count - 1U, nodes))
            continue;
        if (only_rearranges(next->opcode))
            mark(&next->operands[0], nodes);
        else if (!g_str_has_prefix(next->opcode, "st.") || passes_number(next))
            return false;
    }
    return true;
}

// Under -G, cooperative groups take the value by reference, so it cannot be followed that far.
static bool shuffle_comes_before_barrier(const Function *function, const PtxInstruction *next,
                                         const PtxInstruction *end) {
    for (; next < end && !g_str_has_prefix(next->opcode, "bar.sync") &&
           !g_str_has_prefix(next->opcode, "barrier");
         next++)
        if (g_str_has_prefix(next->opcode, "shfl.") || shuffle_is_called_by(function, next))
            return true;
    return false;
}

ValueUse load_value_use(const Warp *warp) {
    const Function *function = warp->frame->function;
    const GArray *instructions = function->ptx->instructions;
    const PtxInstruction *load = warp->instruction->ptx;
    const PtxInstruction *end = &g_array_index(instructions, PtxInstruction, instructions->len);
    if (shuffle_comes_before_barrier(function, load, end))
        return VALUE_SHUFFLED;
    g_autofree bool *nodes = g_new0(bool, function->ptx->registers->len);
    mark(&load->operands[0], nodes);

    bool has_branched = false;
    bool has_met[VALUE_SHUFFLED] = {false};
    for (const PtxInstruction *next = load + 1; next < end; next++) {
        has_branched |= next->guard && g_str_has_prefix(next->opcode, "bra");
        if (next->operand_count < 2 ||
            !mentions(next->operands + 1, next->operand_count - 1U, nodes))
            continue;
        const bool selects = g_str_has_prefix(next->opcode, "selp.");
        if (!selects && next->operands->kind != PTX_OPERAND_ADDRESS)
            mark(next->operands, nodes);
        if (selects)
            has_met[VALUE_SELECTED] = true;
        else if (!only_rearranges(next->opcode) && !g_str_has_prefix(next->opcode, "mov."))
            has_met[has_branched || next->guard ? VALUE_CONDITIONAL : VALUE_USED] = true;
    }
    if (has_met[VALUE_USED] || has_met[VALUE_CONDITIONAL])
        return has_met[VALUE_USED] ? VALUE_USED : VALUE_CONDITIONAL;
    return has_met[VALUE_SELECTED] ? VALUE_SELECTED : VALUE_USED;
}
