// The questions about what is in scope: variables and backtrace.
#include <inttypes.h>

#include "debugger/expr/format.h"
#include "debugger/expr/names.h"
#include "debugger/expr/syntax.h"
#include "debugger/frames/area.h"
#include "debugger/queries/query.h"

enum { USUAL_PARTS = 100, MOST_PARTS = 4096, DEEPEST_BASE = 32 };

// Where a pointer leads, as an array of all that lies from there on; of none if it leads nowhere.
static Value elements_from(const Viewpoint *viewpoint, Value pointer) {
    pointer = value_peek(viewpoint, pointer);
    const DebugType *target = debug_type_plain(pointer.type)->target;
    const uint64_t address = (uint64_t)pointer.bits;
    g_auto(Area) area = area_at(viewpoint, address);
    const bool leads = !pointer.doubt && target->size > 0 && address - area.address < area.size &&
                       (!area.region || area.region->data);
    return value_in_memory(
        type_array_of(target, leads ? (area.address + area.size - address) / target->size : 0),
        address);
}

static bool expands(const Viewpoint *viewpoint, Value value) {
    if (type_kind(value.type) == DEBUG_POINTER)
        value = elements_from(viewpoint, value);
    const DebugType *plain = debug_type_plain(value.type);
    return !value.doubt && (plain->kind == DEBUG_STRUCT ? plain->members->len : plain->count) > 0;
}

static json_t *add_value(const Question *question, json_t *list, const char *kind, const char *name,
                         const char *expression, Value value) {
    g_auto(Viewpoint) viewpoint = *question->viewpoint;
    viewpoint.error = NULL;
    g_autofree char *text = format_value(&viewpoint, value, question->letter);
    json_t *entry = list_add_entry(list);
    answer_set_text(entry, "name", name);
    answer_set_text(entry, "expression", expression);
    answer_set_text(entry, "kind", kind);
    answer_take_text(entry, "type", type_text(value.type));
    answer_set_text(entry, "text", text ? text : "<out of bounds>");
    answer_set_flag(entry, "expands", text && expands(&viewpoint, value));
    answer_set_flag(entry, "unset",
                    value_peek(&viewpoint, value).doubt == DOUBT_UNSET &&
                        type_is_scalar(value.type));
    return entry;
}

static bool is_shared(Value value) {
    return value.home == VALUE_IN_MEMORY && address_is_in(SHARED_WINDOW, value.address);
}

static int by_declaration(const void *left, const void *right) {
    const DebugVariable *a = *(const DebugVariable *const *)left;
    const DebugVariable *b = *(const DebugVariable *const *)right;
    if (a->is_parameter || b->is_parameter)
        return b->is_parameter - a->is_parameter;
    return (a->line > b->line) - (a->line < b->line);
}

// The names that start with two underscores are the compiler's.
static void collect(GPtrArray *variables, Activation call, const DebugScope *scope) {
    if (!scope)
        return;
    collect(variables, call, scope_around(scope));
    for (guint i = 0; i < scope->variables->len; i++) {
        const DebugVariable *variable = scope->variables->pdata[i];
        if (activation_has_declared(call, variable) && !g_str_has_prefix(variable->name, "__"))
            g_ptr_array_add(variables, (void *)variable);
    }
}

static GPtrArray *variables_in_scope(Activation call) {
    GPtrArray *variables = g_ptr_array_new();
    collect(variables, call, call.scope);
    g_ptr_array_sort(variables, by_declaration);
    return variables;
}

static void add_globals(const Question *question, json_t *list, bool shared) {
    g_autoptr(GArray) globals = names_globals(question->viewpoint, NULL);
    for (guint i = 0; i < globals->len; i++) {
        const Global *global = &g_array_index(globals, Global, i);
        g_autofree char *name = source_name(global->variable->name);
        if (!global->variable->scope && is_shared(global->value) == shared)
            add_value(question, list, shared ? "shared" : "global", name, name, global->value);
    }
}

// The DWARF has `extern __shared__` arrays at the level of the file, wherever they are declared.
static void add_locals(const Question *question, json_t *list) {
    const Activation call = viewpoint_activation(question->viewpoint);
    g_autoptr(GPtrArray) variables = variables_in_scope(call);
    for (guint i = 0; i < variables->len; i++) {
        const DebugVariable *variable = variables->pdata[i];
        const Value value = variable_value(question->viewpoint, variable, call.walker);
        bool is_hidden = false;
        for (guint k = i + 1; k < variables->len; k++)
            is_hidden |=
                g_str_equal(((const DebugVariable *)variables->pdata[k])->name, variable->name);
        const bool is_array = is_shared(value) && type_kind(variable->type) != DEBUG_REFERENCE;
        json_t *entry = add_value(question, list,
                                  variable->is_parameter ? "parameter"
                                  : is_array             ? "shared"
                                                         : "local",
                                  variable->name, variable->name, value);
        answer_set_flag(entry, "hidden", is_hidden);
        if (is_hidden)
            json_object_del(entry, "expands");
    }
    add_globals(question, list, true);
}

// A base's members are listed as the class's own.
static void add_members(const Question *question, json_t *list, const char *before, Value whole,
                        int depth) {
    const DebugType *plain = debug_type_plain(whole.type);
    for (guint i = 0; plain->kind == DEBUG_STRUCT && depth > 0 && i < plain->members->len; i++) {
        const DebugMember *member = &g_array_index(plain->members, DebugMember, i);
        const Value part = value_referent(question->viewpoint, value_part(whole, member));
        g_autofree char *expression = g_strconcat(before, member->name, NULL);
        if (!member->name)
            add_members(question, list, before, part, depth - 1);
        else
            add_value(question, list, "member", member->name, expression, part);
    }
}

// Returns how many parts there are in all.
static uint64_t add_parts(const Question *question, json_t *list) {
    Value whole = question_value(question);
    g_autofree char *base = expression_as_operand(question_text(question, "expression"));
    const char *dot = ".";
    if (type_kind(whole.type) == DEBUG_POINTER) {
        whole = elements_from(question->viewpoint, whole);
        if (whole.type->count == 1 && type_kind(whole.type->target) == DEBUG_STRUCT) {
            whole = value_element(whole, 0);
            dot = "->";
        }
    }
    if (type_kind(whole.type) != DEBUG_ARRAY) {
        g_autofree char *before = g_strconcat(base, dot, NULL);
        add_members(question, list, before, whole, DEEPEST_BASE);
        return json_array_size(list);
    }
    const uint64_t total = debug_type_plain(whole.type)->count;
    const uint64_t first = (uint64_t)MAX(question_number(question, "first", 0), 0);
    const uint64_t count =
        (uint64_t)CLAMP(question_number(question, "count", USUAL_PARTS), 0, MOST_PARTS);
    for (uint64_t i = first; i < MIN(total, first + count); i++) {
        g_autofree char *name = g_strdup_printf("[%" PRIu64 "]", i);
        g_autofree char *expression = g_strconcat(base, name, NULL);
        add_value(question, list, "element", name, expression, value_element(whole, i));
    }
    return total;
}

json_t *answer_variables(const Question *question) {
    json_t *answer = json_object();
    json_t *list = answer_add_list(answer, "variables");
    if (question_text(question, "expression")) {
        answer_set_number(answer, "total", (int64_t)add_parts(question, list));
    } else if (question_flag(question, "globals")) {
        add_globals(question, list, false);
    } else if (viewpoint_needs_call(question->viewpoint)) {
        answer_take_text(answer, "function",
                         activation_name(viewpoint_activation(question->viewpoint)));
        add_locals(question, list);
    }
    return answer;
}

// As in gdb, only scalars are spelt out.
static void add_arguments(const Viewpoint *viewpoint, json_t *list, Activation call) {
    const DebugScope *routine = scope_routine(call.scope);
    for (guint i = 0; routine && i < routine->variables->len; i++) {
        const DebugVariable *variable = routine->variables->pdata[i];
        if (!variable->is_parameter)
            continue;
        g_auto(Viewpoint) own = *viewpoint;
        const Value value = variable_value(&own, variable, call.walker);
        g_autofree char *text = type_is_scalar(value.type) ? format_value(&own, value, 0) : NULL;
        json_t *entry = list_add_entry(list);
        answer_set_text(entry, "name", variable->name);
        answer_set_text(entry, "text", text ? text : "...");
    }
}

json_t *answer_backtrace(const Question *question) {
    if (!viewpoint_needs_call(question->viewpoint))
        return NULL;
    json_t *answer = json_object();
    json_t *frames = answer_add_list(answer, "frames");
    Viewpoint innermost = *question->viewpoint;
    innermost.level = 0;
    for (Activation call = viewpoint_activation(&innermost); call.walker.frame;
         call = activation_caller(call)) {
        const DebugScope *routine = scope_routine(call.scope);
        json_t *entry = answer_set_place(list_add_entry(frames), activation_place(call));
        answer_take_text(entry, "function", activation_name(call));
        add_arguments(&innermost, answer_add_list(entry, "arguments"), call);
        answer_set_flag(entry, "inlined", routine && routine->parent);
        answer_set_flag(entry, "library", place_is_in_library(activation_place(call)));
    }
    return answer;
}
