#include "debugger/script/values.h"

#include <string.h>

#include "debugger/panes/answer.h"
#include "debugger/panes/question.h"

// A scalar is kept as a constant. Anything else is kept as its expression, which is good only while
// the script stays where it is.
typedef struct {
    uint64_t generation; // as in a Script; 0 for a constant
    char expression[];
} SavedValue;

GHashTable *saved_values_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

// "$" is the last that was printed, and "$$2" is two before that.
static char *name_of(const ScriptState *script, const char *written) {
    const bool counts_back = written[1] == '$';
    const char *rest = written + 1 + counts_back;
    if (*rest && !counts_back)
        return g_strdup(rest);
    const uint64_t back = *rest ? g_ascii_strtoull(rest, NULL, 10) : counts_back;
    return g_strdup_printf("%u", script->printed - (unsigned)MIN(back, script->printed));
}

typedef struct {
    const ScriptState *script;
    GError *error;
} Expansion;

static gboolean put_value(const GMatchInfo *match, GString *result, void *data) {
    Expansion *expansion = data;
    g_autofree char *written = g_match_info_fetch(match, 0);
    g_autofree char *name = name_of(expansion->script, written);
    const SavedValue *saved = g_hash_table_lookup(expansion->script->values, name);
    if (!saved)
        debug_refuse(&expansion->error, "%s has no value yet.", written);
    else if (saved->generation != 0 && saved->generation != expansion->script->generation)
        debug_refuse(&expansion->error,
                     "%s was no plain number or pointer, and only those are kept after a move.",
                     written);
    else
        g_string_append_printf(result, "(%s)", saved->expression);
    return expansion->error != NULL;
}

char *expand_values(const ScriptState *script, const char *expression, GError **error) {
    g_autoptr(GRegex) pattern = g_regex_new("(?<![\\w'])\\$(\\$\\d*|\\w*)", G_REGEX_RAW, 0, NULL);
    Expansion expansion = {script, NULL};
    g_autofree char *expanded =
        g_regex_replace_eval(pattern, expression, -1, 0, 0, put_value, &expansion, NULL);
    if (!expansion.error)
        return g_steal_pointer(&expanded);
    g_propagate_error(error, expansion.error);
    return NULL;
}

char *expand_numbers(const ScriptState *script, const char *words, GError **error) {
    g_autofree char *expanded = expand_values(script, words, error);
    g_autoptr(GRegex) cast = g_regex_new("\\(\\([\\w ]+\\)(\\d+)\\)", 0, 0, NULL);
    return expanded ? g_regex_replace(cast, expanded, -1, 0, "\\1", 0, NULL) : NULL;
}

// Takes the format off `text`, and expands what is left.
static char *expression_of(const ScriptState *script, const char *text, char **format,
                           GError **error) {
    *format = *text == '/' ? take_word(&text) : NULL;
    return expand_values(script, *text ? text : "$", error);
}

json_t *ask_value(const ScriptState *script, const char *ask, const char *text, GError **error) {
    g_autofree char *format = NULL;
    g_autofree char *expression = expression_of(script, text, &format, error);
    const bool is_type = g_str_equal(ask, "type");
    return expression
               ? ask_one(script->session,
                         json_pack("{ss ss si ss* sb}", "ask", is_type ? "value" : ask,
                                   "expression", expression, "frame", (int)script->frame, "format",
                                   format ? format + 1 : NULL, "type_only", is_type),
                         error)
               : NULL;
}

char *evaluate_to_text(const ScriptState *script, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_auto_t *reply = ask_value(script, "value", text, error);
    return reply ? g_strdup(answer_text(reply, "text")) : NULL;
}

// NULL if no constant can spell the value. A character is printed as "97 'a'".
static char *constant_for(const ScriptState *script, const char *expression, const json_t *reply) {
    const char *type = answer_text(reply, "type");
    const bool is_pointer = g_regex_match_simple("\\*( ?(const|__restrict__))*$", type, 0, 0);
    g_autofree char *address =
        is_pointer ? evaluate_to_text(script, NULL, "/x %s", expression) : NULL;
    const char *text = address ? address : answer_text(reply, "text");
    if (g_ascii_isdigit(text[*text == '-']))
        return g_strdup_printf("(%.*s)%.*s", (int)strcspn(type, "&"), type, (int)strcspn(text, " "),
                               text);
    return g_ascii_isalpha(*text) ? g_strdup(text) : NULL;
}

bool save_value(ScriptState *script, const char *name, const char *text, GError **error) {
    g_autofree char *format = NULL;
    g_autofree char *expression = expression_of(script, text, &format, error);
    json_auto_t *reply = expression ? ask_value(script, "value", expression, error) : NULL;
    if (!reply)
        return false;
    g_autofree char *constant = constant_for(script, expression, reply);
    const size_t size = strlen(constant ? constant : expression) + 1;
    SavedValue *saved = g_malloc(sizeof *saved + size);
    saved->generation = constant ? 0 : script->generation;
    memcpy(saved->expression, constant ? constant : expression, size);
    g_hash_table_insert(script->values, g_strdup(name), saved);
    return true;
}
