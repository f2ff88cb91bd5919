#include "checks/flow/calls.h"

// call [(results),] function [, (arguments)]
bool call_read(const Function *caller, const PtxInstruction *instruction, PtxCall *call) {
    if (!g_str_has_prefix(instruction->opcode, "call") || instruction->operand_count == 0)
        return false;
    const PtxOperand *next = instruction->operands;
    const PtxOperand *end = next + instruction->operand_count;
    *call = (PtxCall){.results = next->kind == PTX_OPERAND_LIST ? next++ : NULL};
    if (next < end && next->kind == PTX_OPERAND_FUNCTION) {
        const Definition *definition = unit_find(caller->unit, next->name);
        call->name = next->name;
        call->callee = definition ? definition->function : NULL;
    }
    if (next + 1 < end && next[1].kind == PTX_OPERAND_LIST)
        call->arguments = next + 1;
    return true;
}

GPtrArray *reachable_functions(Function *function) {
    GPtrArray *functions = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(functions, function);
    g_hash_table_add(seen, function);
    for (guint i = 0; i < functions->len; i++) {
        const Function *caller = functions->pdata[i];
        PtxCall call;
        for (uint32_t at = 0; at < caller->ptx->instructions->len; at++)
            if (call_read(caller, ptx_instruction_at(caller->ptx, at), &call) && call.callee &&
                g_hash_table_add(seen, call.callee))
                g_ptr_array_add(functions, call.callee);
    }
    return functions;
}

bool may_reach(Function *function, InstructionTest test) {
    g_autoptr(GPtrArray) functions = reachable_functions(function);
    for (guint i = 0; i < functions->len; i++) {
        const Function *each = functions->pdata[i];
        for (uint32_t at = 0; at < each->ptx->instructions->len; at++)
            if (test(each, ptx_instruction_at(each->ptx, at)))
                return true;
    }
    return false;
}
