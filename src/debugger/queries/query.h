// The questions of docs/debug-protocol.md. Each function returns a new answer, which is thrown away
// if the viewpoint has failed.
#pragma once

#include "debugger/expr/value.h"

typedef struct {
    const Scene *scene;
    const json_t *fields;
    Viewpoint *viewpoint; // the focused thread's, at the question's frame
    char letter;          // its format, or 0
} Question;

json_t *answer_value(const Question *question);
json_t *answer_result(const Question *question);
json_t *answer_lanes(const Question *question);
json_t *answer_locate(const Question *question);
json_t *answer_variables(const Question *question);
json_t *answer_backtrace(const Question *question);
json_t *answer_threads(const Question *question);
json_t *answer_ptx(const Question *question);
json_t *answer_arrays(const Question *question);
json_t *answer_cells(const Question *question);
json_t *answer_accesses(const Question *question);

// NULL, or `otherwise`, if it is not given.
const char *question_text(const Question *question, const char *key);
int64_t question_number(const Question *question, const char *key, int64_t otherwise);
bool question_flag(const Question *question, const char *key);

// Evaluates its expression.
Value question_value(const Question *question);

// Fails on the host.
bool question_needs_kernel(const Question *question);

// These set a field of an answer, unless the text is NULL, the flag false or the place empty.
void answer_set_text(json_t *answer, const char *key, const char *text);
void answer_take_text(json_t *answer, const char *key, char *text);
void answer_set_number(json_t *answer, const char *key, int64_t number);
void answer_set_flag(json_t *answer, const char *key, bool flag);
json_t *answer_set_place(json_t *answer, SourcePlace place);

// Adds an empty array or object, which the answer or the list owns, and returns it.
json_t *answer_add_list(json_t *answer, const char *key);
json_t *list_add_entry(json_t *list);

json_t *dim3_to_json(Dim3 position);

// "running", "masked" and so on.
const char *thread_state(const Scene *scene, const Warp *warp, uint32_t lane);

// How many of the warp's lanes are threads.
uint32_t warp_thread_count(const Warp *warp);
