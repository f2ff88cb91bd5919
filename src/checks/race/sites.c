#include "checks/race/sites.h"

enum { MAX_TRACED_STEPS = 8 };

void sites_init(Sites *sites) {
    sites->sites = g_array_new(FALSE, TRUE, sizeof(AccessSite));
    sites->numbers = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    g_array_set_size(sites->sites, 1); // so that no site is number 0
}

static bool is_same_everywhere(const PtxFunction *function, const PtxOperand *operand, int steps);

static bool gives_same_everywhere(const PtxFunction *function, const PtxInstruction *instruction,
                                  int steps) {
    if (g_str_has_prefix(instruction->opcode, "ld.param"))
        return function->is_kernel && instruction->operand_count == 2 &&
               instruction->operands[1].item_count == 1 &&
               instruction->operands[1].items[0].kind == PTX_OPERAND_VARIABLE &&
               g_ptr_array_find(function->parameters, instruction->operands[1].items[0].variable,
                                NULL);
    bool same = !instruction->guard && instruction->operand_count > 1;
    for (uint32_t i = 1; same && i < instruction->operand_count; i++)
        same = is_same_everywhere(function, &instruction->operands[i], steps);
    return same;
}

// True of constants, the kernel's parameters, and what is computed from those alone.
static bool is_same_everywhere(const PtxFunction *function, const PtxOperand *operand, int steps) {
    if (operand->kind != PTX_OPERAND_REGISTER)
        return operand->kind == PTX_OPERAND_INTEGER || operand->kind == PTX_OPERAND_FLOAT ||
               operand->kind == PTX_OPERAND_DOUBLE;
    const PtxInstruction *definition = NULL;
    for (guint i = 0; i < function->instructions->len && steps > 0; i++) {
        const PtxInstruction *instruction =
            &g_array_index(function->instructions, PtxInstruction, i);
        if (instruction->operand_count == 0 ||
            instruction->operands[0].kind != PTX_OPERAND_REGISTER ||
            instruction->operands[0].index != operand->index)
            continue;
        if (definition)
            return false;
        definition = instruction;
    }
    return definition && gives_same_everywhere(function, definition, steps - 1);
}

static Strength strength_of(MemoryOrder order) {
    if (order == ORDER_WEAK)
        return STRENGTH_PLAIN;
    return order == ORDER_VOLATILE ? STRENGTH_VOLATILE : STRENGTH_ATOMIC;
}

static uint32_t number_of(Sites *sites, const Frame *frame, const Instruction *instruction,
                          MemoryOrder order) {
    const guint index = sites_index(instruction, order);
    if (index >= sites->numbers->len)
        g_array_set_size(sites->numbers, index + 1);
    uint32_t *number = &g_array_index(sites->numbers, uint32_t, index);
    if (*number != 0 || sites->sites->len > UINT16_MAX)
        return *number;

    const PtxInstruction *ptx = instruction->ptx;
    AccessSite site = {frame_place(frame, instruction), strength_of(order),
                       .in_library = !ptx->location || frame_is_in_library(frame, instruction)};
    site.sets_flag = !site.in_library && g_str_has_prefix(ptx->opcode, "st.") &&
                     is_same_everywhere(frame->function->ptx, &ptx->operands[1], MAX_TRACED_STEPS);
    *number = sites->sites->len;
    g_array_append_val(sites->sites, site);
    return *number;
}

// In a debug build every atomicAdd runs the same instruction, in a function of CUDA's own, so an
// atomic goes by the student's call that led to it.
uint32_t sites_number(Sites *sites, const Warp *warp) {
    const Frame *frame = warp->frame;
    uint32_t number = number_of(sites, frame, warp->instruction, warp->instruction->memory.order);
    if (warp->instruction->memory.kind != ACCESS_ATOMIC)
        return number;
    for (; frame->caller && sites_at(sites, number)->in_library; frame = frame->caller)
        number = number_of(sites, frame->caller, frame->call, ORDER_RELAXED);
    return number;
}
