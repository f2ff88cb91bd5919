// A parsed expression in C's syntax, for code that need not see the tree. syntax.c parses it.
#pragma once

#include <glib.h>

typedef struct Expression Expression;

Expression *expression_parse(const char *text, GError **error);
void expression_free(Expression *expression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expression, expression_free)
