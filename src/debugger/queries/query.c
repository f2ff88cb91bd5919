#include "debugger/queries/query.h"

#include "debugger/expr/evaluate.h"

const char *question_text(const Question *question, const char *key) {
    return json_string_value(json_object_get(question->fields, key));
}

int64_t question_number(const Question *question, const char *key, int64_t otherwise) {
    const json_t *number = json_object_get(question->fields, key);
    return json_is_integer(number) ? json_integer_value(number) : otherwise;
}

bool question_flag(const Question *question, const char *key) {
    return json_is_true(json_object_get(question->fields, key));
}

Value question_value(const Question *question) {
    const char *text = question_text(question, "expression");
    return evaluate_text(question->viewpoint, text ? text : "");
}

bool question_needs_kernel(const Question *question) {
    return question->scene->block || viewpoint_needs_call(question->viewpoint);
}

void answer_set_text(json_t *answer, const char *key, const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    if (valid)
        json_object_set_new(answer, key, json_string(valid));
}

void answer_take_text(json_t *answer, const char *key, char *text) {
    answer_set_text(answer, key, text);
    g_free(text);
}

void answer_set_number(json_t *answer, const char *key, int64_t number) {
    json_object_set_new(answer, key, json_integer(number));
}

void answer_set_flag(json_t *answer, const char *key, bool flag) {
    if (flag)
        json_object_set_new(answer, key, json_true());
}

json_t *answer_set_place(json_t *answer, SourcePlace place) {
    answer_set_text(answer, "file", place.file);
    if (place.file)
        answer_set_number(answer, "line", place.line);
    else if (place.site)
        answer_set_number(answer, "site", place.site);
    return answer;
}

json_t *answer_add_list(json_t *answer, const char *key) {
    json_t *list = json_array();
    json_object_set_new(answer, key, list);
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

const char *thread_state(const Scene *scene, const Warp *warp, uint32_t lane) {
    const Path *path = warp_path_of(warp, lane);
    const WarpScene *shown = &scene->warps[warp->index];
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
