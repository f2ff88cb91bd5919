#include "debugger/replay/code_lines.h"

#include "debugger/frames/eval_context.h"
#include "debugger/frames/source_line.h"
#include "debugger/replay/message.h"
#include "sim/core/device.h"
#include "wire/report.h"

static json_t *place_to_json(SourcePlace place) {
    return json_pack("{so si}", "path", path_to_json(place.file), "line", (int)place.line);
}

// The lines come in the order of their instructions, so the first is where a call begins.
static json_t *lines_of(const Function *function) {
    const GArray *instructions = function->ptx->instructions;
    json_t *lines = json_array();
    SourcePlace last = {0};
    for (guint i = 0; i < instructions->len; i++) {
        const SourcePlace place =
            source_place_of(function, &g_array_index(instructions, PtxInstruction, i));
        if (!place.file || place_equal(place, last))
            continue;
        json_array_append_new(lines, place_to_json(place));
        last = place;
    }
    return lines;
}

// Each call that is inlined into the function, with its first line.
static void add_inlined(json_t *functions, const Function *function) {
    const GArray *instructions = function->ptx->instructions;
    const DebugInfo *info = debug_info_of(function->unit->module);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < instructions->len; i++) {
        const PtxInstruction *instruction = &g_array_index(instructions, PtxInstruction, i);
        const SourcePlace place = source_place_of(function, instruction);
        const DebugScope *routine = scope_routine(debug_info_scope_at(info, function->ptx, i));
        if (!place.file || !routine || !routine->parent ||
            place.line != instruction->location->line || !g_hash_table_add(seen, (void *)routine))
            continue;
        g_autofree char *name = wire_demangle(routine->function);
        json_array_append_new(functions, json_pack("{ss sb s[o]}", "name", name, "is_inlined", true,
                                                   "lines", place_to_json(place)));
    }
}

json_t *code_lines_to_json(void) {
    json_t *functions = json_array();
    for (guint i = 0; i < device.functions->len; i++) {
        const Function *function = device.functions->pdata[i];
        json_auto_t *lines = lines_of(function);
        if (json_array_size(lines) == 0)
            continue;
        const SourcePlace heading = function_place(
            function, &g_array_index(function->ptx->instructions, PtxInstruction, 0));
        g_autofree char *name = wire_demangle(function->ptx->name);
        json_array_append_new(functions, json_pack("{ss so* sO}", "name", name, "heading",
                                                   heading.file ? place_to_json(heading) : NULL,
                                                   "lines", lines));
        add_inlined(functions, function);
    }
    return json_pack("{so}", "functions", functions);
}
