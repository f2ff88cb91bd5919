// Evaluates a script's expressions, in which `$1`, `$`, `$$2` and `$name` stand for earlier values.
#pragma once

#include "debugger/script/commands.h"
#include "debugger/session/queries.h"

// The expression with those put in. The caller frees it; NULL after an error.
char *expand_values(const ScriptState *script, const char *expression, GError **error);

// The same for words that are no expression, such as "block $b thread $t".
char *expand_numbers(const ScriptState *script, const char *words, GError **error);

// An expression as it was typed, made ready for a query in the script's frame.
typedef struct {
    QueryExpression query;
    DebugQueries *queries; // to send it with
    char *text, *format;   // what `query` points to
} ScriptExpression;

// `text` may start with a format, such as "/x". Clear the expression even after an error.
bool parse_expression(const ScriptState *script, const char *text, ScriptExpression *expression,
                      GError **error);
void script_expression_clear(ScriptExpression *expression);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScriptExpression, script_expression_clear)

// The text of the value of the expression that `format` makes. The caller frees it.
char *evaluate_to_text(const ScriptState *script, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// Gives the value of `text`, as for parse_expression, a name such as "1" or "total".
bool save_value(ScriptState *script, const char *name, const char *text, GError **error);

GHashTable *saved_values_new(void);
