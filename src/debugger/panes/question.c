#include "debugger/panes/question.h"

#include "debugger/panes/answer.h"

json_t *ask_one(DebugSession *session, json_t *question, GError **error) {
    json_auto_t *answers = debug_ask(session, json_pack("[o]", question), error);
    json_t *reply = json_array_get(answers, 0);
    if (!answer_has(reply, "error"))
        return json_incref(reply);
    g_set_error_literal(error, DEBUG_ERROR, DEBUG_ERROR_REFUSED, answer_text(reply, "error"));
    return NULL;
}

json_t *ask_about(DebugSession *session, const char *topic, GError **error) {
    return ask_one(session, json_pack("{ss}", "ask", topic), error);
}

json_t *ask_lanes_of(DebugSession *session, const json_t *variables, size_t frame, GError **error) {
    json_auto_t *questions = json_array();
    for (size_t i = 0; i < answer_count(variables, "variables"); i++) {
        const json_t *variable = answer_item(variables, "variables", i);
        if (!answer_flag(variable, "hidden") && !answer_is(variable, "kind", "shared"))
            json_array_append_new(questions, json_pack("{ss ss sI}", "ask", "lanes", "expression",
                                                       answer_text(variable, "expression"), "frame",
                                                       (json_int_t)frame));
    }
    json_auto_t *answers = debug_ask(session, json_incref(questions), error);
    json_t *lanes = answers != NULL ? json_object() : NULL;
    for (size_t i = 0; i < json_array_size(answers); i++)
        json_object_set(lanes, answer_text(json_array_get(questions, i), "expression"),
                        json_array_get(answers, i));
    return lanes;
}
