// Opens this folder's programs under the debugger, and sends queries at their lines.
#pragma once

#include "debugger/session/session.h"
#include "support/check.h"

// The caller frees it.
DebugSession *open_program(const char *name);

// Goes to the first time that a thread comes to the line, and the condition holds. It may be NULL.
void stop_at_line(DebugSession *session, unsigned line, const char *condition);

// The same for the first line that holds `text`, whose number it returns.
unsigned stop_at(DebugSession *session, const char *text, const char *condition);

// The query is JSON with ' for its quotes. The caller owns the reply.
json_t *query_json(DebugSession *session, const char *query);

// Prints each expression. An error is its message after a "!". The caller frees the array.
GPtrArray *print_all(DebugSession *session, const GPtrArray *expressions);

int run_value_tests(void);
int run_expression_tests(void);
int run_query_tests(void);
