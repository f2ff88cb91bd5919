// Explains why a name could not be resolved, and suggests a similar one.
#pragma once

#include "debugger/frames/eval_context.h"

// Fails with the likeliest reason.
void unknown_name_explain(EvalContext *context, const char *name);
