#include "debugger/expr/unknown_name.h"

#include <string.h>

#include "base/json_fields.h"
#include "base/suggest.h"
#include "debugger/expr/names.h"
#include "debugger/frames/constants.h"

#define FAIL_UNKNOWN(context, ...) eval_fail(context, INSPECT_ERROR_UNKNOWN, __VA_ARGS__)

static const char *const COORDINATES[] = {"threadIdx", "blockIdx", "blockDim", "gridDim", NULL};

// Searches all of a function's blocks. Of several matches, gives the next after `line`, or else the
// last.
static const DebugVariable *find_anywhere(const DebugScope *scope, const char *name,
                                          uint32_t line) {
    const DebugVariable *found = NULL;
    for (guint i = 0; scope && i < scope->variables->len; i++)
        if (g_str_equal(((const DebugVariable *)scope->variables->pdata[i])->name, name))
            found = scope->variables->pdata[i];
    for (guint i = 0; scope && i < scope->scopes->len && !(found && found->line > line); i++) {
        const DebugScope *block = scope->scopes->pdata[i];
        const DebugVariable *inner = block->function ? NULL : find_anywhere(block, name, line);
        found = inner ? inner : found;
    }
    return found;
}

static void explain_by_scope(EvalContext *context, const char *name) {
    const Activation own = eval_activation(context);
    const DebugVariable *variable = find_anywhere(scope_routine(own.scope), name, own.line);
    if (variable && variable->line > own.line)
        FAIL_UNKNOWN(context, "`%s` is not in scope yet: it is declared on line %u.", name,
                     variable->line);
    else if (variable)
        FAIL_UNKNOWN(context, "`%s` is not in scope here: it belongs to the block around line %u.",
                     name, variable->line);

    uint32_t level = context->level;
    for (Activation call = own; call.point.frame; call = activation_caller(call), level++) {
        g_autofree char *function = activation_name(call);
        if (find_anywhere(scope_routine(call.scope), name, 0))
            FAIL_UNKNOWN(context,
                         "`%s` is not in scope here: it belongs to the caller %s, in frame %u.",
                         name, function, level);
    }
}

static GPtrArray *known_names(const EvalContext *context) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    const Activation call = eval_activation(context);
    for (const DebugScope *scope = call.scope; scope; scope = scope_around(scope))
        for (guint i = 0; i < scope->variables->len; i++)
            g_ptr_array_add(names, g_strdup(((DebugVariable *)scope->variables->pdata[i])->name));
    for (const char *const *name = COORDINATES; context->warp && *name; name++)
        g_ptr_array_add(names, g_strdup(*name));
    g_autoptr(GArray) globals = names_globals(context, NULL);
    for (guint i = 0; i < globals->len; i++)
        g_ptr_array_add(names,
                        source_name(g_array_index(globals, GlobalVariable, i).variable->name));
    for (size_t i = 0; i < json_array_size(context->allocations); i++) {
        const char *name = string_in(json_array_get(context->allocations, i), "name");
        if (name)
            g_ptr_array_add(names, g_strdup(name));
    }
    return names;
}

// NULL if no name is near enough for this to be a typing mistake.
static char *nearest_name(const EvalContext *context, const char *name) {
    g_autoptr(GPtrArray) names = known_names(context);
    const char *nearest = NULL;
    size_t least = MIN(strlen(name) / 3 + (strlen(name) > 1), 3) + 1;
    for (guint i = 0; i < names->len; i++) {
        const size_t distance = edit_distance(name, names->pdata[i]);
        if (distance < least) {
            least = distance;
            nearest = names->pdata[i];
        }
    }
    return g_strdup(nearest);
}

void unknown_name_explain(EvalContext *context, const char *name) {
    if (g_strv_contains(COORDINATES, name))
        FAIL_UNKNOWN(context, "`%s` has a value only in a kernel. Step into one first.", name);
    explain_by_scope(context, name);
    if (constants_is_macro(name))
        FAIL_UNKNOWN(context,
                     "`%s` is a macro, and the debugger knows only those with one plain #define.",
                     name);
    if (constants_is_declared_here(context, name))
        FAIL_UNKNOWN(
            context,
            "`%s` is not available: the compiler has kept no record of it, as it may not of a "
            "variable that is never used.",
            name);

    g_autofree char *nearest = context->error ? NULL : nearest_name(context, name);
    if (g_strcmp0(nearest, name) == 0)
        FAIL_UNKNOWN(context, "`%s` is not allocated yet.", name);
    else if (nearest)
        FAIL_UNKNOWN(context, "There is no variable `%.60s` here. Did you mean `%s`?", name,
                     nearest);
    else if (!context->warp)
        FAIL_UNKNOWN(context,
                     "There is no variable `%.60s` here. On the host, the debugger knows only "
                     "allocations and device variables.",
                     name);
    else if (!context->frame)
        FAIL_UNKNOWN(context, "There is no variable `%.60s` here: this thread has finished.", name);
    else
        FAIL_UNKNOWN(context, "There is no variable `%.60s` here.", name);
}
