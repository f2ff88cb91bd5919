// The queries of docs/debug-protocol.md, and helpers for writing replies. Each query's function
// returns a new reply, which is discarded if the context has recorded a failure.
#pragma once

#include "base/json_fields.h"
#include "debugger/expr/value.h"

typedef struct {
    const StopState *stop;
    const json_t *fields;
    EvalContext *context; // the focused thread's, at the query's frame
    char letter;          // its format, or 0
} Query;

json_t *reply_to_value(const Query *query);
json_t *reply_to_result(const Query *query);
json_t *reply_to_lanes(const Query *query);
json_t *reply_to_locate(const Query *query);
json_t *reply_to_variables(const Query *query);
json_t *reply_to_backtrace(const Query *query);
json_t *reply_to_threads(const Query *query);
json_t *reply_to_ptx(const Query *query);
json_t *reply_to_arrays(const Query *query);
json_t *reply_to_cells(const Query *query);
json_t *reply_to_accesses(const Query *query);

// `otherwise`, if the field is not given.
int64_t query_number(const Query *query, const char *key, int64_t otherwise);

// Evaluates the query's "expression".
Value query_value(const Query *query);

// Fails on the host.
bool query_needs_kernel(const Query *query);

// These set a field of a reply, unless the text is NULL, the flag false or the place empty.
void reply_set_text(json_t *reply, const char *key, const char *text);
void reply_take_text(json_t *reply, const char *key, char *text);
void reply_set_number(json_t *reply, const char *key, int64_t number);
void reply_set_flag(json_t *reply, const char *key, bool flag);
json_t *reply_set_place(json_t *reply, SourcePlace place);

// Adds an empty array or object, which the reply or the list owns, and returns it.
json_t *reply_add_list(json_t *reply, const char *key);
json_t *list_add_entry(json_t *list);

json_t *dim3_to_json(Dim3 position);

// "running", "masked" and so on.
const char *thread_state(const StopState *stop, const Warp *warp, uint32_t lane);

// How many of the warp's lanes are threads.
uint32_t warp_thread_count(const Warp *warp);
