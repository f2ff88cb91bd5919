// The queries about one value: value, result, lanes and locate.
#include "debugger/expr/evaluate.h"
#include "debugger/expr/format.h"
#include "debugger/frames/memory_object.h"
#include "debugger/queries/query.h"

json_t *reply_to_value(const Query *query) {
    EvalContext *context = query->context;
    context->wants_types_only = flag_in(query->fields, "type_only");
    Value value = query_value(query);
    const char *text = string_in(query->fields, "expression");
    const DebugType *named =
        context->wants_types_only && context->error && text ? type_from_text(context, text) : NULL;
    if (named) {
        g_clear_error(&context->error);
        value.type = named;
    }

    json_t *reply = json_object();
    reply_take_text(reply, "type", type_text(value.type));
    if (context->wants_types_only)
        reply_take_text(reply, "definition", type_definition(value.type));
    else
        reply_take_text(reply, "text", format_value(context, value, query->letter));
    return reply;
}

json_t *reply_to_result(const Query *query) {
    EvalContext *context = query->context;
    if (!eval_require_call(context))
        return NULL;
    const Frame *frame = context->frame;
    const GPtrArray *results = frame->function->ptx->results;
    const DebugScope *routine = scope_routine(eval_activation(context).scope);
    json_t *reply = json_object();
    if (!g_str_has_prefix(context->instruction->ptx->opcode, "ret") || results->len != 1 ||
        !routine || routine->parent)
        return reply;
    const Value value = value_referent(
        context, value_in_memory(routine->result, frame_address_of(frame, results->pdata[0])));
    reply_take_text(reply, "type", type_text(value.type));
    reply_take_text(reply, "text", format_value(context, value, 0));
    return reply;
}

// The query fails only if the expression fails in every lane, and then with the focused lane's
// error.
json_t *reply_to_lanes(const Query *query) {
    const StopState *stop = query->stop;
    const char *text = string_in(query->fields, "expression");
    g_autoptr(Expression) expression =
        query_needs_kernel(query) ? expression_parse(text ? text : "", &query->context->error)
                                  : NULL;
    if (!expression)
        return NULL;

    const Warp *warp = query->context->warp;
    json_t *reply =
        json_pack("{si si}", "warp", (int)warp->index, "focus", (int)query->context->lane);
    json_t *lanes = reply_add_list(reply, "lanes");
    for (uint32_t lane = 0; lane < warp_thread_count(warp); lane++) {
        g_auto(EvalContext) own = eval_context_of(stop, warp->index * WARP_SIZE + lane);
        own.level = query->context->level;
        eval_require_call(&own);
        const Value value = evaluate(&own, expression);
        json_t *entry = list_add_entry(lanes);
        json_object_set_new(entry, "thread", dim3_to_json(warp_thread(warp, lane)));
        reply_set_text(entry, "state", thread_state(stop, warp, lane));
        reply_take_text(entry, "text", format_value(&own, value, query->letter));
        if (own.error)
            reply_set_text(entry, "error", own.error->message);
        else if (!json_object_get(reply, "type"))
            reply_take_text(reply, "type", type_text(value.type));
    }
    if (!json_object_get(reply, "type"))
        eval_fail(query->context, INSPECT_ERROR_REFUSED, "%s",
                  string_in(json_array_get(lanes, query->context->lane), "error"));
    return reply;
}

// The first scalar of a struct or an array, as a type that needs no scope to be named.
static const DebugType *first_scalar(const DebugType *type) {
    const DebugType *plain = debug_type_plain(type_element(type));
    for (int depth = 0; depth < 32 && plain->kind == DEBUG_STRUCT && plain->members->len > 0;
         depth++)
        plain = debug_type_plain(type_element(g_array_index(plain->members, DebugMember, 0).type));
    return type_is_scalar(plain) ? plain : &TYPE_BYTE;
}

// All that lies from where a pointer points to the end of its memory object.
static Value pointed_array(EvalContext *context, Value pointer) {
    const DebugType *target = debug_type_plain(pointer.type)->target;
    const uint64_t address = (uint64_t)pointer.bits;
    g_auto(MemoryObject) object = memory_object_at(context, address);
    if (pointer.problem || address - object.address >= object.size) {
        g_autofree char *text = format_value(context, pointer, 0);
        eval_fail(context, INSPECT_ERROR_REFUSED, "It points to no array: it is %s.", text);
        return pointer;
    }
    target = target->size > 0 ? target : &TYPE_BYTE;
    const uint64_t count = (object.address + object.size - address) / target->size;
    return value_in_memory(type_array_of(target, MAX(count, 1)), address);
}

static const char *space_of(Value value) {
    if (value.home == VALUE_IN_REGISTER)
        return "register";
    if (address_is_in(LOCAL_WINDOW, value.address) ||
        address_is_in(PARAMETER_WINDOW, value.address))
        return "local";
    return address_is_in(SHARED_WINDOW, value.address) ? "shared" : "global";
}

json_t *reply_to_locate(const Query *query) {
    EvalContext *context = query->context;
    Value value = query_value(query);
    const bool is_threads_own =
        value.home != VALUE_IN_MEMORY || g_str_equal(space_of(value), "local");
    if (type_kind(value.type) == DEBUG_POINTER && is_threads_own)
        value = pointed_array(context, value_load(context, value));
    if (value.home == VALUE_COMPUTED)
        eval_fail(context, INSPECT_ERROR_REFUSED,
                  "That is only a value. Name a variable, an element or an array.");
    g_auto(MemoryObject) object = memory_object_at(context, value.address);
    if (value.home == VALUE_IN_MEMORY && object.address == 0)
        g_free(format_value(context, value, 0));

    json_t *reply = json_object();
    const DebugType *element = first_scalar(value.type);
    if (value.home == VALUE_IN_MEMORY)
        reply_set_number(reply, "address", (int64_t)value.address);
    reply_set_number(reply, "size", (int64_t)value.type->size);
    reply_set_text(reply, "space", space_of(value));
    reply_take_text(reply, "element", type_text(element));
    reply_set_number(reply, "element_size", (int64_t)element->size);
    return reply;
}
