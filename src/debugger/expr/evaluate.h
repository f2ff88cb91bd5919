// Works out an expression. A failure is left in the viewpoint.
#pragma once

#include "debugger/expr/syntax.h"

// An lvalue is not read.
Value evaluate(Viewpoint *viewpoint, Expression *expression);
Value evaluate_text(Viewpoint *viewpoint, const char *text);
