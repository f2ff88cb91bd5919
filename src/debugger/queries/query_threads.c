// The questions about where threads stand: threads and ptx.
#include "debugger/queries/query.h"
#include "ptx/print.h"
#include "wire/report.h"

// Lanes in one state on one line are shown as one path, even if they stand apart in it.
static void add_to_path(json_t *paths, SourcePlace place, const char *state, uint32_t lane) {
    json_t *path = answer_set_place(json_pack("{ss}", "state", state), place);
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
    answer_set_number(path, "lanes", LANE_BITS[lane]);
    json_array_append_new(paths, path);
}

json_t *answer_threads(const Question *question) {
    if (!question_needs_kernel(question))
        return NULL;
    const Scene *scene = question->scene;
    const Block *block = scene->block;
    json_t *answer = json_pack("{so si}", "size", dim3_to_json(block->grid->shape.block), "focus",
                               (int)scene->thread);
    json_t *warps = answer_add_list(answer, "warps");
    GString *states = g_string_new(NULL);
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        json_t *paths = answer_add_list(list_add_entry(warps), "paths");
        for (uint32_t lane = 0; lane < warp_thread_count(warp); lane++) {
            const Viewpoint own = viewpoint_of(scene, warp->index * WARP_SIZE + lane);
            const char *state = thread_state(scene, warp, lane);
            g_string_append_c(states, *state);
            if (own.frame)
                add_to_path(paths, activation_place(viewpoint_activation(&own)), state, lane);
        }
    }
    answer_take_text(answer, "states", g_string_free(states, FALSE));
    return answer;
}

// Only those that are branched to, since the others are there for the DWARF.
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
                json_array_append_new(labels ? labels : answer_add_list(target, "labels"),
                                      json_string(function->label_names->pdata[label->index]));
        }
    }
}

json_t *answer_ptx(const Question *question) {
    const Viewpoint *viewpoint = question->viewpoint;
    if (!viewpoint_needs_call(question->viewpoint))
        return NULL;
    const Walker walker = viewpoint->level == 0 ? viewpoint_walker(viewpoint)
                                                : viewpoint_activation(viewpoint).walker;
    const Function *function = walker.frame->function;
    json_t *answer = json_pack("{si}", "present", (int)walker.position);
    answer_take_text(answer, "function", wire_demangle(function->ptx->name));
    json_t *instructions = answer_add_list(answer, "instructions");
    for (uint32_t i = 0; i < function->ptx->instructions->len; i++) {
        const PtxInstruction *instruction = ptx_instruction_at(function->ptx, i);
        json_t *entry = list_add_entry(instructions);
        answer_take_text(entry, "text", ptx_instruction_text(function->ptx, instruction));
        if (!instruction->is_synthetic)
            answer_set_place(entry, function_place(function, instruction));
    }
    add_labels(instructions, function->ptx);
    return answer;
}
