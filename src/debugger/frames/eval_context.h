// The context in which an expression is evaluated: a thread and one of its frames, or the host. The
// context records the first failure, after which everything gives harmless results, so callers need
// not check each step.
#pragma once

#include "debugger/frames/block_trace.h"
#include "debugger/frames/stop_state.h"
#include "ptx/debug_info.h"

#define INSPECT_ERROR inspect_error_quark()
GQuark inspect_error_quark(void);

typedef enum {
    INSPECT_ERROR_REFUSED,
    INSPECT_ERROR_UNKNOWN, // a name
    INSPECT_ERROR_UNSET,   // it needs a value that is not there yet
} InspectError;

// A call of a function of the source, which may be inlined.
typedef struct {
    ProgramPoint point;      // with no frame, there is no call
    const DebugScope *scope; // the innermost; NULL without -G
    uint32_t file;
    uint32_t line;
} Activation;

typedef struct {
    const json_t *allocations; // as in a StopState

    // In a kernel.
    const Warp *warp;
    uint32_t lane;
    const Frame *frame; // the innermost; NULL once the thread has finished
    const Instruction *instruction;
    uint32_t level; // how many calls out from the innermost of the user's own

    bool wants_types_only; // as inside sizeof, nothing is read
    uint32_t expansions;   // of macros and constants so far, which may lead to each other
    bool may_change;       // something was read whose value may change for this thread
    GError *error;
} EvalContext;

EvalContext eval_context_of(const StopState *stop, uint32_t thread);
void eval_context_clear(EvalContext *context);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EvalContext, eval_context_clear)

// Records a failure, unless there is one already.
void eval_fail(EvalContext *context, InspectError code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// Fails unless the context is of a thread that has not finished, and has a call at `level`.
bool eval_require_call(EvalContext *context);

// The call at the context's level.
Activation eval_activation(const EvalContext *context);

// The thread in its innermost frame.
static inline ProgramPoint eval_point(const EvalContext *context) {
    return (ProgramPoint){context->frame, context->lane,
                          position_in(context->frame->function->ptx, context->instruction->ptx)};
}

// Every source file's part of the program, with the context's own first. The caller frees it.
GPtrArray *eval_units(const EvalContext *context);

// Whether the user has declared it, and not a library's header or the compiler.
bool variable_is_users(const CompileUnit *unit, const DebugVariable *variable);

// NULL for a lane that has finished.
const Path *warp_path_of(const Warp *warp, uint32_t lane);

Activation activation_at(const Frame *frame, const Instruction *instruction, uint32_t lane);
Activation activation_caller(Activation activation);
SourcePlace activation_place(Activation activation);

// The function's name. The caller frees it.
char *activation_name(Activation activation);

// The scope around one, or NULL at the edge of its function.
static inline const DebugScope *scope_around(const DebugScope *scope) {
    return scope->function ? NULL : scope->parent;
}

// The scope of the function that it is in; NULL for NULL.
static inline const DebugScope *scope_routine(const DebugScope *scope) {
    while (scope && !scope->function)
        scope = scope->parent;
    return scope;
}

// Whether the call has come as far as the variable's declaration.
static inline bool activation_has_declared(Activation activation, const DebugVariable *variable) {
    return variable->is_parameter || variable->file != activation.file ||
           variable->line <= activation.line;
}
