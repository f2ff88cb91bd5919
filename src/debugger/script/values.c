#include "debugger/script/values.h"

#include <string.h>

// A scalar is saved as a constant. Anything else is saved as its expression, which is good only
// while the script stays where it is.
typedef struct {
    uint64_t generation; // as in a ScriptState; 0 for a constant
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

bool parse_expression(const ScriptState *script, const char *text, ScriptExpression *expression,
                      GError **error) {
    expression->format = *text == '/' ? take_word(&text) : NULL;
    expression->text = expand_values(script, *text ? text : "$", error);
    expression->query = (QueryExpression){expression->text, script->frame,
                                          expression->format ? expression->format + 1 : NULL};
    expression->queries = debug_queries_new(script->session);
    return expression->text;
}

void script_expression_clear(ScriptExpression *expression) {
    g_free(expression->format);
    g_free(expression->text);
    g_clear_pointer(&expression->queries, debug_queries_free);
}

char *evaluate_to_text(const ScriptState *script, GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(ScriptExpression) expression = {0};
    if (!parse_expression(script, text, &expression, error))
        return NULL;
    const ValueReply value = debug_query_value(expression.queries, expression.query);
    return debug_reply_ok(value.error, error) ? g_strdup(value.text) : NULL;
}

// NULL if no constant can spell the value. A character is printed as "97 'a'".
static char *constant_for(const ScriptState *script, const char *expression,
                          const ValueReply *reply) {
    const char *type = reply->type;
    const bool is_pointer = g_regex_match_simple("\\*( ?(const|__restrict__))*$", type, 0, 0);
    g_autofree char *address =
        is_pointer ? evaluate_to_text(script, NULL, "/x %s", expression) : NULL;
    const char *text = address ? address : reply->text;
    if (g_ascii_isdigit(text[*text == '-']))
        return g_strdup_printf("(%.*s)%.*s", (int)strcspn(type, "&"), type, (int)strcspn(text, " "),
                               text);
    return g_ascii_isalpha(*text) ? g_strdup(text) : NULL;
}

bool save_value(ScriptState *script, const char *name, const char *text, GError **error) {
    g_auto(ScriptExpression) parsed = {0};
    if (!parse_expression(script, text, &parsed, error))
        return false;
    const char *expression = parsed.text;
    parsed.query.format = NULL;
    const ValueReply value = debug_query_value(parsed.queries, parsed.query);
    if (!debug_reply_ok(value.error, error))
        return false;
    g_autofree char *constant = constant_for(script, expression, &value);
    const size_t size = strlen(constant ? constant : expression) + 1;
    SavedValue *saved = g_malloc(sizeof *saved + size);
    saved->generation = constant ? 0 : script->generation;
    memcpy(saved->expression, constant ? constant : expression, size);
    g_hash_table_insert(script->values, g_strdup(name), saved);
    return true;
}
