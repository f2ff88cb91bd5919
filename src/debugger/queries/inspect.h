// Inspects the stopped device: variables, expressions, threads and memory. Nothing here changes the
// device or notifies a listener. Messages are whole sentences for the user.
#pragma once

#include "debugger/expr/expression.h"
#include "debugger/frames/stop_state.h"

// Replies to one of the queries in docs/debug-protocol.md. The caller owns the reply.
json_t *inspect_query(const StopState *stop, const json_t *query);

// Call this from the `decoding` hook of a run that is debugged. It adds the probes of
// block_trace.h, which are needed to find a variable's value.
void inspect_decoding(Decoder *decoder);

// A thread that is about to run `instruction`, while its warp's `paths` may be out of date.
typedef struct {
    const Warp *warp;
    const Frame *frame;
    const Instruction *instruction;
    uint32_t lane;
    const json_t *allocations; // as in a StopState
} StoppedThread;

// For breakpoints' conditions, so it may be called millions of times. False after an error.
bool expression_holds(Expression *expression, const StoppedThread *stopped, GError **error);

// The value as `print` shows it. The caller frees it.
char *expression_text(Expression *expression, const StoppedThread *stopped, GError **error);
