// C's conversions and operators, on loaded values. Integers wrap, as a GPU's do.
#pragma once

#include "debugger/expr/syntax.h"

Value arithmetic_convert(EvalContext *context, Value value, const DebugType *type);

// The result of C's usual arithmetic conversions.
const DebugType *arithmetic_common_type(const DebugType *left, const DebugType *right);

// + - ~ !
Value arithmetic_unary(EvalContext *context, Operator op, Value operand);

// Any but && || @ and the comma.
Value arithmetic_binary(EvalContext *context, Operator op, Value left, Value right);
