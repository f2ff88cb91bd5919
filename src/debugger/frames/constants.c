#include "debugger/frames/constants.h"

#include <string.h>

#include "debugger/frames/source.h"

static bool is_outside_functions(const char *code, const GMatchInfo *match) {
    int end = 0;
    g_match_info_fetch_pos(match, 0, &end, NULL);
    const char *statement = code;
    int depth = 0;
    for (const char *at = code; at < code + end; at++) {
        if (*at == '{' && (depth > 0 || !g_strstr_len(statement, at - statement, "namespace")))
            depth++;
        depth -= *at == '}' && depth > 0;
        statement = strchr(";{}", *at) ? at : statement;
    }
    return depth == 0;
}

static const char MACRO[] = "^[ \\t]*#[ \\t]*define[ \\t]+NAME";

// In each, the last group is the value, and one before it the type.
static const char *const DEFINITIONS[] = {
    "^[ \\t]*#[ \\t]*define[ \\t]+NAME[ \\t]+()([^\\\\\\r\\n]*[^\\\\\\s])[ \\t\\r]*$",
    "\\bconst(?:expr)?\\s+((?:[\\w:]+\\s+)+?)(?:\\w+\\s*=[^;,]*,\\s*)*NAME\\s*=\\s*([^;,{]+)",
    "\\benum\\b[^{};]*\\{[^{}]*?NAME\\s*=\\s*()([^,}]+)",
};

static void add_definitions(GPtrArray *found, const char *code, const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(DEFINITIONS); i++) {
        g_autoptr(GMatchInfo) match = source_search(code, DEFINITIONS[i], name);
        for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
            g_autofree char *type = g_strstrip(g_match_info_fetch(match, 1));
            g_autofree char *value = g_match_info_fetch(match, 2);
            if (*type && !is_outside_functions(code, match))
                continue;
            char *text = *type && !strstr(type, "auto") ? g_strdup_printf("(%s)(%s)", type, value)
                                                        : g_strdup(value);
            if (g_ptr_array_find_with_equal_func(found, text, g_str_equal, NULL))
                g_free(text);
            else
                g_ptr_array_add(found, text);
        }
    }
}

static bool occurs(const char *pattern, const char *name) {
    g_autoptr(GPtrArray) texts = source_all_code();
    bool found = false;
    for (guint i = 0; i < texts->len && !found; i++) {
        g_autoptr(GMatchInfo) match = source_search(texts->pdata[i], pattern, name);
        found = g_match_info_matches(match);
    }
    return found;
}

// Splits "int, Box<float, 2>" at its outer comma.
static GStrv split_list(char *list) {
    int depth = 0;
    for (char *at = list; *at; at++) {
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        *at = *at == ',' && depth == 0 ? ';' : *at;
    }
    return g_strsplit(list, ";", -1);
}

// The function's name has the arguments, and its declaration the parameters.
static char *find_template_argument(Activation call, const char *name) {
    const DebugScope *routine = scope_routine(call.scope);
    const char *code = routine ? source_code(activation_place(call).file) : NULL;
    const char *opener = code ? strchr(routine->function, '<') : NULL;
    if (!opener || !g_str_has_suffix(opener, ">"))
        return NULL;
    g_autofree char *function = g_strndup(routine->function, (gsize)(opener - routine->function));
    g_autoptr(GMatchInfo) heading =
        source_search(code, "\\btemplate\\s*<([^;{}]*?)>[^;{}<>]*?NAME\\s*\\([^;{]*\\{", function);
    if (!g_match_info_matches(heading))
        return NULL;
    g_autofree char *parameter_list = g_match_info_fetch(heading, 1);
    g_autofree char *argument_list = g_strndup(opener + 1, strlen(opener) - 2);
    g_auto(GStrv) parameters = split_list(parameter_list);
    g_auto(GStrv) arguments = split_list(argument_list);
    for (guint i = 0; parameters[i] && arguments[i]; i++) {
        g_autoptr(GMatchInfo) match =
            source_search(parameters[i], "^[^=]*\\w\\s+NAME\\s*(=|\\z)", name);
        if (g_match_info_matches(match))
            return g_strdup(arguments[i]);
    }
    return NULL;
}

// A default under #ifndef may have been overruled on the command line. Files may differ, and then
// the current file's definition is used.
static char *find_in_text(Activation call, const char *name) {
    char *argument = find_template_argument(call, name);
    if (argument || occurs("#[ \\t]*(?:ifndef|if[ \\t]*![ \\t]*defined)[ \\t(]*NAME", name))
        return argument;
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    const char *own = call.point.frame ? source_code(activation_place(call).file) : NULL;
    if (own)
        add_definitions(found, own, name);
    g_autoptr(GPtrArray) others = found->len == 0 ? source_all_code() : NULL;
    for (guint i = 0; others && i < others->len; i++)
        add_definitions(found, others->pdata[i], name);
    return found->len == 1 ? g_strdup(found->pdata[0]) : NULL;
}

char *constants_find(const EvalContext *context, const char *name) {
    return g_str_is_ascii(name) ? find_in_text(eval_activation(context), name) : NULL;
}

bool constants_is_macro(const char *name) {
    return g_str_is_ascii(name) && occurs(MACRO, name);
}

bool constants_is_declared_here(const EvalContext *context, const char *name) {
    const Activation call = eval_activation(context);
    const char *code = call.point.frame ? source_code(activation_place(call).file) : NULL;
    const PtxLocation *heading =
        code ? ptx_instruction_at(call.point.frame->function->ptx, 0)->location : NULL;
    if (!heading || !g_str_is_ascii(name))
        return false;
    g_auto(GStrv) lines = g_strsplit(code, "\n", (int)call.line + 1);
    bool found = false;
    for (uint32_t i = MAX(heading->line, 1) - 1; i < MIN(call.line, g_strv_length(lines)); i++) {
        g_autoptr(GMatchInfo) match = source_search(
            lines[i], "(?:^|[;{(])\\s*(?!return|else)\\w[\\w:<> ]*[ *&]+NAME\\s*[=;,\\[]", name);
        found |= g_match_info_matches(match);
    }
    return found;
}
