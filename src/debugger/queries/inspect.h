// What the debugger sees at one moment: variables, expressions, threads and memory. Nothing here
// changes the device or announces anything. Messages are whole sentences for the user.
#pragma once

#include "debugger/frames/stop_state.h"

// Answers one of the questions in docs/debug-protocol.md. The caller owns the answer.
json_t *inspect_answer(const Scene *scene, const json_t *question);

// To be called from the `decoding` hook of a run that is debugged. It adds probes that note which
// way each thread has come, on which the place of a variable's value depends.
void inspect_decoding(Decoder *decoder);

// A parsed expression, in C's syntax.
typedef struct Expression Expression;

Expression *expression_parse(const char *text, GError **error);
void expression_free(Expression *expression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expression, expression_free)

// A thread that is about to run `instruction`, while its warp's `paths` may be out of date.
typedef struct {
    const Warp *warp;
    const Frame *frame;
    const Instruction *instruction;
    uint32_t lane;
    const json_t *allocations; // as in a Scene
} Standpoint;

// For breakpoints' conditions, so it may be called millions of times. False after an error.
bool expression_holds(Expression *expression, const Standpoint *standpoint, GError **error);

// The value as `print` shows it. The caller frees it.
char *expression_text(Expression *expression, const Standpoint *standpoint, GError **error);
