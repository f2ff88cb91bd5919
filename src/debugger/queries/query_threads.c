// The queries about where threads are: threads and ptx.
#include "debugger/queries/query.h"
#include "ptx/print.h"
#include "wire/report.h"

// Lanes in one state on one line are shown as one path, even if they are at different instructions
// of it.
static void add_to_path(json_t *paths, SourcePlace place, const char *state, uint32_t lane) {
    json_t *path = reply_set_place(json_pack("{ss}", "state", state), place);
    for (size_t i = 0; i < json_array_size(paths); i++) {
        json_t *other = json_array_get(paths, i);
        json_t *lanes = json_object_get(other, "lanes");
        json_object_set(path, "lanes", lanes);
        if (json_equal(path, other)) {
            json_integer_set(lanes, json_integer_value(lanes) | LANE_BITS[lane]);
            json_decref(path);
            return;
        }
    }
    reply_set_number(path, "lanes", LANE_BITS[lane]);
    json_array_append_new(paths, path);
}

json_t *reply_to_threads(const Query *query) {
    if (!query_needs_kernel(query))
        return NULL;
    const StopState *stop = query->stop;
    const Block *block = stop->block;
    json_t *reply = json_pack("{so si}", "size", dim3_to_json(block->grid->shape.block), "focus",
                              (int)stop->thread);
    json_t *warps = reply_add_list(reply, "warps");
    GString *states = g_string_new(NULL);
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        json_t *paths = reply_add_list(list_add_entry(warps), "paths");
        for (uint32_t lane = 0; lane < warp_thread_count(warp); lane++) {
            const EvalContext own = eval_context_of(stop, warp->index * WARP_SIZE + lane);
            const char *state = thread_state(stop, warp, lane);
            g_string_append_c(states, *state);
            if (own.frame)
                add_to_path(paths, activation_place(eval_activation(&own)), state, lane);
        }
    }
    reply_take_text(reply, "states", g_string_free(states, FALSE));
    return reply;
}

// Adds only the labels that are branched to, since the others are there for the DWARF.
static void add_labels(json_t *instructions, const PtxFunction *function) {
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < function->instructions->len; i++) {
        const PtxInstruction *instruction = ptx_instruction_at(function, i);
        for (uint32_t k = 0; k < instruction->operand_count; k++) {
            const PtxOperand *label = &instruction->operands[k];
            if (label->kind != PTX_OPERAND_LABEL ||
                !g_hash_table_add(shown, function->label_names->pdata[label->index]))
                continue;
            json_t *target = json_array_get(
                instructions, g_array_index(function->labels, uint32_t, label->index));
            json_t *labels = json_object_get(target, "labels");
            if (target)
                json_array_append_new(labels ? labels : reply_add_list(target, "labels"),
                                      json_string(function->label_names->pdata[label->index]));
        }
    }
}

json_t *reply_to_ptx(const Query *query) {
    const EvalContext *context = query->context;
    if (!eval_require_call(query->context))
        return NULL;
    const ProgramPoint point =
        context->level == 0 ? eval_point(context) : eval_activation(context).point;
    const Function *function = point.frame->function;
    json_t *reply = json_pack("{si}", "present", (int)point.position);
    reply_take_text(reply, "function", wire_demangle(function->ptx->name));
    json_t *instructions = reply_add_list(reply, "instructions");
    for (uint32_t i = 0; i < function->ptx->instructions->len; i++) {
        const PtxInstruction *instruction = ptx_instruction_at(function->ptx, i);
        json_t *entry = list_add_entry(instructions);
        reply_take_text(entry, "text", ptx_instruction_text(function->ptx, instruction));
        if (!instruction->is_synthetic)
            reply_set_place(entry, function_place(function, instruction));
    }
    add_labels(instructions, function->ptx);
    return reply;
}
