// Evaluates a script's expressions, in which `$1`, `$`, `$$2` and `$name` stand for earlier values.
#pragma once

#include "debugger/script/commands.h"

// The expression with those put in. The caller frees it; NULL after an error.
char *expand_values(const ScriptState *script, const char *expression, GError **error);

// The same for words that are no expression, such as "block $b thread $t".
char *expand_numbers(const ScriptState *script, const char *words, GError **error);

// Asks a question of docs/debug-protocol.md about an expression, which may follow a format such as
// "/x", in the script's frame. "type" asks for a value's type alone. The caller owns the answer.
json_t *ask_value(const ScriptState *script, const char *ask, const char *text, GError **error);

// The text of the value of the expression that `format` makes. The caller frees it.
char *evaluate_to_text(const ScriptState *script, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// Gives the value of `text`, as for ask_value, a name such as "1" or "total".
bool save_value(ScriptState *script, const char *name, const char *text, GError **error);

GHashTable *saved_values_new(void);
