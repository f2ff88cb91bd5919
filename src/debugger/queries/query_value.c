// The questions about one value: value, result, lanes and locate.
#include "debugger/expr/evaluate.h"
#include "debugger/expr/format.h"
#include "debugger/frames/area.h"
#include "debugger/queries/query.h"

json_t *answer_value(const Question *question) {
    Viewpoint *viewpoint = question->viewpoint;
    viewpoint->wants_types_only = question_flag(question, "type_only");
    Value value = question_value(question);
    const char *text = question_text(question, "expression");
    const DebugType *named = viewpoint->wants_types_only && viewpoint->error && text
                                 ? type_from_text(viewpoint, text)
                                 : NULL;
    if (named) {
        g_clear_error(&viewpoint->error);
        value.type = named;
    }

    json_t *answer = json_object();
    answer_take_text(answer, "type", type_text(value.type));
    if (viewpoint->wants_types_only)
        answer_take_text(answer, "definition", type_definition(value.type));
    else
        answer_take_text(answer, "text", format_value(viewpoint, value, question->letter));
    return answer;
}

json_t *answer_result(const Question *question) {
    Viewpoint *viewpoint = question->viewpoint;
    if (!viewpoint_needs_call(viewpoint))
        return NULL;
    const Frame *frame = viewpoint->frame;
    const GPtrArray *results = frame->function->ptx->results;
    const DebugScope *routine = scope_routine(viewpoint_activation(viewpoint).scope);
    json_t *answer = json_object();
    if (!g_str_has_prefix(viewpoint->instruction->ptx->opcode, "ret") || results->len != 1 ||
        !routine || routine->parent)
        return answer;
    const Value value = value_referent(
        viewpoint, value_in_memory(routine->result, frame_address_of(frame, results->pdata[0])));
    answer_take_text(answer, "type", type_text(value.type));
    answer_take_text(answer, "text", format_value(viewpoint, value, 0));
    return answer;
}

// It fails as a whole only if it does in every lane, and then as it does in the focused one.
json_t *answer_lanes(const Question *question) {
    const Scene *scene = question->scene;
    const char *text = question_text(question, "expression");
    g_autoptr(Expression) expression =
        question_needs_kernel(question)
            ? expression_parse(text ? text : "", &question->viewpoint->error)
            : NULL;
    if (!expression)
        return NULL;

    const Warp *warp = question->viewpoint->warp;
    json_t *answer =
        json_pack("{si si}", "warp", (int)warp->index, "focus", (int)question->viewpoint->lane);
    json_t *lanes = answer_add_list(answer, "lanes");
    for (uint32_t lane = 0; lane < warp_thread_count(warp); lane++) {
        g_auto(Viewpoint) own = viewpoint_of(scene, warp->index * WARP_SIZE + lane);
        own.level = question->viewpoint->level;
        viewpoint_needs_call(&own);
        const Value value = evaluate(&own, expression);
        json_t *entry = list_add_entry(lanes);
        json_object_set_new(entry, "thread", dim3_to_json(warp_thread(warp, lane)));
        answer_set_text(entry, "state", thread_state(scene, warp, lane));
        answer_take_text(entry, "text", format_value(&own, value, question->letter));
        if (own.error)
            answer_set_text(entry, "error", own.error->message);
        else if (!json_object_get(answer, "type"))
            answer_take_text(answer, "type", type_text(value.type));
    }
    if (!json_object_get(answer, "type"))
        viewpoint_fail(question->viewpoint, INSPECT_ERROR_REFUSED, "%s",
                       json_string_value(json_object_get(
                           json_array_get(lanes, question->viewpoint->lane), "error")));
    return answer;
}

// The first scalar of a struct or an array, as a type that needs no scope to be named.
static const DebugType *first_scalar(const DebugType *type) {
    const DebugType *plain = debug_type_plain(type_element(type));
    for (int depth = 0; depth < 32 && plain->kind == DEBUG_STRUCT && plain->members->len > 0;
         depth++)
        plain = debug_type_plain(type_element(g_array_index(plain->members, DebugMember, 0).type));
    return type_is_scalar(plain) ? plain : &TYPE_BYTE;
}

// All that lies from where a pointer points to the end of its area.
static Value reach_of(Viewpoint *viewpoint, Value pointer) {
    const DebugType *target = debug_type_plain(pointer.type)->target;
    const uint64_t address = (uint64_t)pointer.bits;
    g_auto(Area) area = area_at(viewpoint, address);
    if (pointer.doubt || address - area.address >= area.size) {
        g_autofree char *text = format_value(viewpoint, pointer, 0);
        viewpoint_fail(viewpoint, INSPECT_ERROR_REFUSED, "It points to no array: it is %s.", text);
        return pointer;
    }
    target = target->size > 0 ? target : &TYPE_BYTE;
    const uint64_t count = (area.address + area.size - address) / target->size;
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

json_t *answer_locate(const Question *question) {
    Viewpoint *viewpoint = question->viewpoint;
    Value value = question_value(question);
    const bool is_threads_own =
        value.home != VALUE_IN_MEMORY || g_str_equal(space_of(value), "local");
    if (type_kind(value.type) == DEBUG_POINTER && is_threads_own)
        value = reach_of(viewpoint, value_load(viewpoint, value));
    if (value.home == VALUE_COMPUTED)
        viewpoint_fail(viewpoint, INSPECT_ERROR_REFUSED,
                       "That is only a value. Name a variable, an element or an array.");
    g_auto(Area) area = area_at(viewpoint, value.address);
    if (value.home == VALUE_IN_MEMORY && area.address == 0)
        g_free(format_value(viewpoint, value, 0));

    json_t *answer = json_object();
    const DebugType *element = first_scalar(value.type);
    if (value.home == VALUE_IN_MEMORY)
        answer_set_number(answer, "address", (int64_t)value.address);
    answer_set_number(answer, "size", (int64_t)value.type->size);
    answer_set_text(answer, "space", space_of(value));
    answer_take_text(answer, "element", type_text(element));
    answer_set_number(answer, "element_size", (int64_t)element->size);
    return answer;
}
