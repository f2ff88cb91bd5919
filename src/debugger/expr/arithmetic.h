// C's conversions and operators, on loaded values. Integers wrap, as a GPU's do.
#pragma once

#include "debugger/expr/syntax.h"

Value arithmetic_convert(Viewpoint *viewpoint, Value value, const DebugType *type);

// The type in which two numbers meet.
const DebugType *arithmetic_common_type(const DebugType *left, const DebugType *right);

// + - ~ !
Value arithmetic_unary(Viewpoint *viewpoint, Operator sign, Value operand);

// Any but && || @ and the comma.
Value arithmetic_binary(Viewpoint *viewpoint, Operator sign, Value left, Value right);
