#include "debugger/queries/query.h"

#include "debugger/expr/evaluate.h"

int64_t query_number(const Query *query, const char *key, int64_t otherwise) {
    const json_t *number = json_object_get(query->fields, key);
    return json_is_integer(number) ? json_integer_value(number) : otherwise;
}

Value query_value(const Query *query) {
    const char *text = string_in(query->fields, "expression");
    return evaluate_text(query->context, text ? text : "");
}

bool query_needs_kernel(const Query *query) {
    return query->stop->block || eval_require_call(query->context);
}

void reply_set_text(json_t *reply, const char *key, const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    if (valid)
        json_object_set_new(reply, key, json_string(valid));
}

void reply_take_text(json_t *reply, const char *key, char *text) {
    reply_set_text(reply, key, text);
    g_free(text);
}

void reply_set_number(json_t *reply, const char *key, int64_t number) {
    json_object_set_new(reply, key, json_integer(number));
}

void reply_set_flag(json_t *reply, const char *key, bool flag) {
    if (flag)
        json_object_set_new(reply, key, json_true());
}

json_t *reply_set_place(json_t *reply, SourcePlace place) {
    reply_set_text(reply, "file", place.file);
    if (place.file)
        reply_set_number(reply, "line", place.line);
    else if (place.site)
        reply_set_number(reply, "site", place.site);
    return reply;
}

json_t *reply_add_list(json_t *reply, const char *key) {
    json_t *list = json_array();
    json_object_set_new(reply, key, list);
    return list;
}

json_t *list_add_entry(json_t *list) {
    json_t *entry = json_object();
    json_array_append_new(list, entry);
    return entry;
}

json_t *dim3_to_json(Dim3 position) {
    return json_pack("[iii]", (int)position.x, (int)position.y, (int)position.z);
}

const char *thread_state(const StopState *stop, const Warp *warp, uint32_t lane) {
    const Path *path = warp_path_of(warp, lane);
    const StoppedWarp *shown = &stop->warps[warp->index];
    if (!path)
        return "finished";
    if (!shown->has_begun)
        return "not-begun";
    if (path->state == PATH_AT_BARRIER)
        return "barrier";
    return lanes_have(shown->running, lane) ? "running" : "masked";
}

uint32_t warp_thread_count(const Warp *warp) {
    const uint32_t threads = (uint32_t)dim3_volume(warp->block->grid->shape.block);
    return MIN(threads - warp->index * WARP_SIZE, WARP_SIZE);
}
