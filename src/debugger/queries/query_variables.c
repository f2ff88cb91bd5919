// The queries about what is in scope: variables and backtrace.
#include <inttypes.h>

#include "debugger/expr/format.h"
#include "debugger/expr/names.h"
#include "debugger/expr/syntax.h"
#include "debugger/frames/memory_object.h"
#include "debugger/queries/query.h"

enum { USUAL_PARTS = 100, MOST_PARTS = 4096, DEEPEST_BASE = 32 };

// The elements from a pointer to the end of its memory object, as an array; empty if the pointer is
// invalid.
static Value elements_from(const EvalContext *context, Value pointer) {
    pointer = value_peek(context, pointer);
    const DebugType *target = debug_type_plain(pointer.type)->target;
    const uint64_t address = (uint64_t)pointer.bits;
    g_auto(MemoryObject) object = memory_object_at(context, address);
    const bool leads = !pointer.problem && target->size > 0 &&
                       address - object.address < object.size &&
                       (!object.region || object.region->data);
    return value_in_memory(
        type_array_of(target, leads ? (object.address + object.size - address) / target->size : 0),
        address);
}

static bool expands(const EvalContext *context, Value value) {
    if (type_kind(value.type) == DEBUG_POINTER)
        value = elements_from(context, value);
    const DebugType *plain = debug_type_plain(value.type);
    return !value.problem && (plain->kind == DEBUG_STRUCT ? plain->members->len : plain->count) > 0;
}

static json_t *add_value(const Query *query, json_t *list, const char *kind, const char *name,
                         const char *expression, Value value) {
    g_auto(EvalContext) context = *query->context;
    context.error = NULL;
    g_autofree char *text = format_value(&context, value, query->letter);
    json_t *entry = list_add_entry(list);
    reply_set_text(entry, "name", name);
    reply_set_text(entry, "expression", expression);
    reply_set_text(entry, "kind", kind);
    reply_take_text(entry, "type", type_text(value.type));
    reply_set_text(entry, "text", text ? text : "<out of bounds>");
    reply_set_flag(entry, "expands", text && expands(&context, value));
    reply_set_flag(entry, "unset",
                   value_peek(&context, value).problem == VALUE_UNSET &&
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

static void add_globals(const Query *query, json_t *list, bool shared) {
    g_autoptr(GArray) globals = names_globals(query->context, NULL);
    for (guint i = 0; i < globals->len; i++) {
        const GlobalVariable *global = &g_array_index(globals, GlobalVariable, i);
        g_autofree char *name = source_name(global->variable->name);
        if (!global->variable->scope && is_shared(global->value) == shared)
            add_value(query, list, shared ? "shared" : "global", name, name, global->value);
    }
}

// The DWARF has `extern __shared__` arrays at the level of the file, wherever they are declared.
static void add_locals(const Query *query, json_t *list) {
    const Activation call = eval_activation(query->context);
    g_autoptr(GPtrArray) variables = variables_in_scope(call);
    for (guint i = 0; i < variables->len; i++) {
        const DebugVariable *variable = variables->pdata[i];
        const Value value = variable_value(query->context, variable, call.point);
        bool is_hidden = false;
        for (guint k = i + 1; k < variables->len; k++)
            is_hidden |=
                g_str_equal(((const DebugVariable *)variables->pdata[k])->name, variable->name);
        const bool is_array = is_shared(value) && type_kind(variable->type) != DEBUG_REFERENCE;
        json_t *entry = add_value(query, list,
                                  variable->is_parameter ? "parameter"
                                  : is_array             ? "shared"
                                                         : "local",
                                  variable->name, variable->name, value);
        reply_set_flag(entry, "hidden", is_hidden);
        if (is_hidden)
            json_object_del(entry, "expands");
    }
    add_globals(query, list, true);
}

// A base's members are listed as the class's own.
static void add_members(const Query *query, json_t *list, const char *before, Value whole,
                        int depth) {
    const DebugType *plain = debug_type_plain(whole.type);
    for (guint i = 0; plain->kind == DEBUG_STRUCT && depth > 0 && i < plain->members->len; i++) {
        const DebugMember *member = &g_array_index(plain->members, DebugMember, i);
        const Value part = value_referent(query->context, value_part(whole, member));
        g_autofree char *expression = g_strconcat(before, member->name, NULL);
        if (!member->name)
            add_members(query, list, before, part, depth - 1);
        else
            add_value(query, list, "member", member->name, expression, part);
    }
}

// Returns how many parts there are in all.
static uint64_t add_parts(const Query *query, json_t *list) {
    Value whole = query_value(query);
    g_autofree char *base = expression_as_operand(string_in(query->fields, "expression"));
    const char *dot = ".";
    if (type_kind(whole.type) == DEBUG_POINTER) {
        whole = elements_from(query->context, whole);
        if (whole.type->count == 1 && type_kind(whole.type->target) == DEBUG_STRUCT) {
            whole = value_element(whole, 0);
            dot = "->";
        }
    }
    if (type_kind(whole.type) != DEBUG_ARRAY) {
        g_autofree char *before = g_strconcat(base, dot, NULL);
        add_members(query, list, before, whole, DEEPEST_BASE);
        return json_array_size(list);
    }
    const uint64_t total = debug_type_plain(whole.type)->count;
    const uint64_t first = (uint64_t)MAX(query_number(query, "first", 0), 0);
    const uint64_t count =
        (uint64_t)CLAMP(query_number(query, "count", USUAL_PARTS), 0, MOST_PARTS);
    for (uint64_t i = first; i < MIN(total, first + count); i++) {
        g_autofree char *name = g_strdup_printf("[%" PRIu64 "]", i);
        g_autofree char *expression = g_strconcat(base, name, NULL);
        add_value(query, list, "element", name, expression, value_element(whole, i));
    }
    return total;
}

json_t *reply_to_variables(const Query *query) {
    json_t *reply = json_object();
    json_t *list = reply_add_list(reply, "variables");
    if (string_in(query->fields, "expression")) {
        reply_set_number(reply, "total", (int64_t)add_parts(query, list));
    } else if (flag_in(query->fields, "globals")) {
        add_globals(query, list, false);
    } else if (eval_require_call(query->context)) {
        reply_take_text(reply, "function", activation_name(eval_activation(query->context)));
        add_locals(query, list);
    }
    return reply;
}

// As in gdb, only scalars are spelt out.
static void add_arguments(const EvalContext *context, json_t *list, Activation call) {
    const DebugScope *routine = scope_routine(call.scope);
    for (guint i = 0; routine && i < routine->variables->len; i++) {
        const DebugVariable *variable = routine->variables->pdata[i];
        if (!variable->is_parameter)
            continue;
        g_auto(EvalContext) own = *context;
        const Value value = variable_value(&own, variable, call.point);
        g_autofree char *text = type_is_scalar(value.type) ? format_value(&own, value, 0) : NULL;
        json_t *entry = list_add_entry(list);
        reply_set_text(entry, "name", variable->name);
        reply_set_text(entry, "text", text ? text : "...");
    }
}

json_t *reply_to_backtrace(const Query *query) {
    if (!eval_require_call(query->context))
        return NULL;
    json_t *reply = json_object();
    json_t *frames = reply_add_list(reply, "frames");
    EvalContext innermost = *query->context;
    innermost.level = 0;
    for (Activation call = eval_activation(&innermost); call.point.frame;
         call = activation_caller(call)) {
        const DebugScope *routine = scope_routine(call.scope);
        json_t *entry = reply_set_place(list_add_entry(frames), activation_place(call));
        reply_take_text(entry, "function", activation_name(call));
        add_arguments(&innermost, reply_add_list(entry, "arguments"), call);
        reply_set_flag(entry, "inlined", routine && routine->parent);
        reply_set_flag(entry, "library", place_is_in_library(activation_place(call)));
    }
    return reply;
}
