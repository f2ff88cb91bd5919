// The commands that set and change breakpoints and watchpoints.
#include <string.h>

#include "cli/script/verb.h"

// Cuts " if CONDITION" off the text, and returns the condition; NULL if there is none.
static const char *cut_condition(char *text) {
    for (char *at = text; *at; at++) {
        const char *condition = at;
        if ((at == text || g_ascii_isspace(at[-1])) && take_keyword(&condition, "if")) {
            *at = '\0';
            g_strchomp(text);
            return condition;
        }
    }
    return NULL;
}

// Turns "thread 3" or "block (1,2)" into a condition.
static bool take_restriction(const char **rest, GString *condition) {
    const bool is_block = take_keyword(rest, "block");
    uint32_t index[3];
    const size_t count = is_block || take_keyword(rest, "thread") ? take_triple(rest, index) : 0;
    const char *name = is_block ? "blockIdx" : "threadIdx";
    const char *size = is_block ? "gridDim" : "blockDim";
    if (count == 1)
        g_string_append_printf(condition,
                               " && %1$s.x + %2$s.x * (%1$s.y + %2$s.y * %1$s.z) == %3$u", name,
                               size, index[0]);
    for (size_t axis = 0; count > 1 && axis < count; axis++)
        g_string_append_printf(condition, " && %s.%c == %u", name, "xyz"[axis], index[axis]);
    return count > 0;
}

static bool set_breakpoint(Script *script, const Verb *verb, const char *rest, GError **error) {
    g_autofree char *text = g_strdup(rest);
    const char *given = cut_condition(text);
    const char *left = text;
    const Place here = debug_session_stop(script->session)->place;
    g_autofree char *where = *left ? take_word(&left) : g_strdup_printf("%u", here.line);
    g_autoptr(GString) restriction = g_string_new(NULL);
    while (*left)
        if (!take_restriction(&left, restriction))
            return script_misused(verb, error);
    if (given && restriction->len > 0)
        g_string_append_printf(restriction, " && (%s)", given);

    const Point *point =
        debug_break(script->session, where,
                    restriction->len > 0 ? restriction->str + strlen(" && ") : given, error);
    if (!point)
        return false;
    if (verb->detail)
        g_hash_table_add(script->temporary, GUINT_TO_POINTER(point->number));
    script_say("%s %u at %s:%u", verb->detail ? "Temporary breakpoint" : "Breakpoint",
               point->number, point->place.file, point->place.line);
    return true;
}

static bool set_watchpoint(Script *script, const Verb *verb, const char *rest, GError **error) {
    if (!take_keyword(&rest, "-l"))
        take_keyword(&rest, "-location"); // which every watchpoint on memory is
    g_autofree char *expression = g_strdup(rest);
    const char *condition = cut_condition(expression);
    if (!*expression)
        return script_misused(verb, error);
    const Point *point =
        debug_watch(script->session, (PointKind)verb->detail, expression, condition, error);
    if (point)
        script_say("Watchpoint %u: %s", point->number, point->expression);
    return point;
}

typedef enum { CHANGE_DELETE, CHANGE_DISABLE, CHANGE_ENABLE } Change;

static bool change_point(Script *script, Change change, unsigned number, GError **error) {
    return change == CHANGE_DELETE
               ? debug_point_delete(script->session, number, error)
               : debug_point_enable(script->session, number, change == CHANGE_ENABLE, error);
}

static bool take_point_number(const char **rest, uint64_t *number, GError **error) {
    g_autofree char *word = take_word(rest);
    return parse_number(word, 1, UINT32_MAX, number, error);
}

static bool change_points(Script *script, const Verb *verb, const char *rest, GError **error) {
    const GPtrArray *points = debug_points(script->session);
    take_keyword(&rest, "breakpoints");
    for (guint i = *rest ? 0 : points->len; i-- > 0;)
        change_point(script, (Change)verb->detail, ((const Point *)points->pdata[i])->number, NULL);
    for (uint64_t number = 0; *rest;)
        if (!take_point_number(&rest, &number, error) ||
            !change_point(script, (Change)verb->detail, (unsigned)number, error))
            return false;
    return true;
}

static bool clear(Script *script, const Verb *verb G_GNUC_UNUSED, const char *rest,
                  GError **error) {
    const char *colon = strrchr(rest, ':');
    uint64_t line = debug_session_stop(script->session)->place.line;
    if (*rest && !parse_number(colon ? colon + 1 : rest, 1, UINT32_MAX, &line, error))
        return false;
    g_autofree char *file = g_strndup(rest, colon ? (gsize)(colon - rest) : 0);
    const GPtrArray *points = debug_points(script->session);
    const guint count = points->len;
    for (guint i = count; i-- > 0;) {
        const Point *point = points->pdata[i];
        if (point->place.line == line && g_str_has_suffix(point->place.file, file))
            debug_point_delete(script->session, point->number, NULL);
    }
    return points->len < count ||
           script_refuse(error, "There is no breakpoint on line %u.", (unsigned)line);
}

static bool set_condition(Script *script, const Verb *verb G_GNUC_UNUSED, const char *rest,
                          GError **error) {
    uint64_t number = 0;
    return take_point_number(&rest, &number, error) &&
           debug_point_set_condition(script->session, (unsigned)number, *rest ? rest : NULL, error);
}

static bool ignore(Script *script, const Verb *verb G_GNUC_UNUSED, const char *rest,
                   GError **error) {
    uint64_t number = 0;
    uint64_t count = 0;
    if (!take_point_number(&rest, &number, error) ||
        !parse_number(rest, 0, UINT32_MAX, &count, error))
        return false;
    const GPtrArray *points = debug_points(script->session);
    for (guint i = 0; i < points->len; i++) {
        if (((const Point *)points->pdata[i])->number == number) {
            g_hash_table_insert(script->ignored, GSIZE_TO_POINTER(number), GSIZE_TO_POINTER(count));
            return true;
        }
    }
    return script_refuse(error, "There is no breakpoint or watchpoint numbered %u.",
                         (unsigned)number);
}

const Verb STOPPING_VERBS[] = {
    {"break", "b br", "[FILE:]LINE|FUNCTION [block B] [thread T] [if CONDITION]", "stop there",
     set_breakpoint, false, false},
    {"tbreak", "", "...", "the same, once", set_breakpoint, true, false},
    {"watch", "", "EXPRESSION [if CONDITION]", "stop when it is written", set_watchpoint,
     POINT_WRITE, false},
    {"rwatch", "", "...", "when it is read", set_watchpoint, POINT_READ, false},
    {"awatch", "", "...", "when it is read or written", set_watchpoint, POINT_ACCESS, false},
    {"condition", "", "N [CONDITION]", "change or remove a condition", set_condition, 0, false},
    {"ignore", "", "N COUNT", "continue past so many hits", ignore, 0, false},
    {"delete", "d", "[N...]", "remove these, or all", change_points, CHANGE_DELETE, false},
    {"clear", "", "[[FILE:]LINE]", "remove those on a line", clear, 0, false},
    {"disable", "", "[N...]", "turn these off, or all", change_points, CHANGE_DISABLE, false},
    {"enable", "", "[N...]", "turn them on again", change_points, CHANGE_ENABLE, false},
    {0},
};
