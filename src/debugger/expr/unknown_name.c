#include "debugger/expr/unknown_name.h"

#include <string.h>

#include "debugger/expr/names.h"
#include "debugger/frames/constants.h"

#define ABSENT(viewpoint, ...) viewpoint_fail(viewpoint, INSPECT_ERROR_UNKNOWN, __VA_ARGS__)

static const char *const COORDINATES[] = {"threadIdx", "blockIdx", "blockDim", "gridDim", NULL};

// In any of a function's blocks. Of several, the next to come, or else the last.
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

static void explain_by_scope(Viewpoint *viewpoint, const char *name) {
    const Activation own = viewpoint_activation(viewpoint);
    const DebugVariable *variable = find_anywhere(scope_routine(own.scope), name, own.line);
    if (variable && variable->line > own.line)
        ABSENT(viewpoint, "`%s` is not in scope yet: it is declared on line %u.", name,
               variable->line);
    else if (variable)
        ABSENT(viewpoint, "`%s` is not in scope here: it belongs to the block around line %u.",
               name, variable->line);

    uint32_t level = viewpoint->level;
    for (Activation call = own; call.walker.frame; call = activation_caller(call), level++) {
        g_autofree char *function = activation_name(call);
        if (find_anywhere(scope_routine(call.scope), name, 0))
            ABSENT(viewpoint,
                   "`%s` is not in scope here: it belongs to the caller %s, in frame %u.", name,
                   function, level);
    }
}

static size_t edit_distance(const char *from, const char *to) {
    const size_t width = strlen(to);
    g_autofree size_t *row = g_new(size_t, width + 1);
    for (size_t k = 0; k <= width; k++)
        row[k] = k;
    for (size_t i = 0; from[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t k = 1; k <= width; k++) {
            const size_t changed =
                diagonal + (g_ascii_tolower(from[i]) != g_ascii_tolower(to[k - 1]));
            diagonal = row[k];
            row[k] = MIN(changed, MIN(row[k], row[k - 1]) + 1);
        }
    }
    return row[width];
}

static GPtrArray *known_names(const Viewpoint *viewpoint) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    const Activation call = viewpoint_activation(viewpoint);
    for (const DebugScope *scope = call.scope; scope; scope = scope_around(scope))
        for (guint i = 0; i < scope->variables->len; i++)
            g_ptr_array_add(names, g_strdup(((DebugVariable *)scope->variables->pdata[i])->name));
    for (const char *const *name = COORDINATES; viewpoint->warp && *name; name++)
        g_ptr_array_add(names, g_strdup(*name));
    g_autoptr(GArray) globals = names_globals(viewpoint, NULL);
    for (guint i = 0; i < globals->len; i++)
        g_ptr_array_add(names, source_name(g_array_index(globals, Global, i).variable->name));
    for (size_t i = 0; i < json_array_size(viewpoint->allocations); i++) {
        const char *name =
            json_string_value(json_object_get(json_array_get(viewpoint->allocations, i), "name"));
        if (name)
            g_ptr_array_add(names, g_strdup(name));
    }
    return names;
}

// NULL if none is near enough to be a slip.
static char *nearest_name(const Viewpoint *viewpoint, const char *name) {
    g_autoptr(GPtrArray) names = known_names(viewpoint);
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

void absence_explain(Viewpoint *viewpoint, const char *name) {
    if (g_strv_contains(COORDINATES, name))
        ABSENT(viewpoint, "`%s` has a value only in a kernel. Step into one first.", name);
    explain_by_scope(viewpoint, name);
    if (constants_is_macro(name))
        ABSENT(viewpoint,
               "`%s` is a macro, and the debugger knows only those with one plain #define.", name);
    if (constants_is_declared_here(viewpoint, name))
        ABSENT(viewpoint,
               "`%s` is not available: the compiler has kept no record of it, as it may not of a "
               "variable that is never used.",
               name);

    g_autofree char *nearest = viewpoint->error ? NULL : nearest_name(viewpoint, name);
    if (g_strcmp0(nearest, name) == 0)
        ABSENT(viewpoint, "`%s` is not allocated yet.", name);
    else if (nearest)
        ABSENT(viewpoint, "There is no variable `%.60s` here. Did you mean `%s`?", name, nearest);
    else if (!viewpoint->warp)
        ABSENT(viewpoint,
               "There is no variable `%.60s` here. On the host, the debugger knows only "
               "allocations and device variables.",
               name);
    else if (!viewpoint->frame)
        ABSENT(viewpoint, "There is no variable `%.60s` here: this thread has finished.", name);
    else
        ABSENT(viewpoint, "There is no variable `%.60s` here.", name);
}
