// Evaluates an expression. A failure is recorded in the context.
#pragma once

#include "debugger/expr/syntax.h"

// An lvalue is not read.
Value evaluate(EvalContext *context, Expression *expression);
Value evaluate_text(EvalContext *context, const char *text);
