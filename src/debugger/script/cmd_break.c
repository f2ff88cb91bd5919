// The commands that set and change breakpoints and watchpoints.
#include <string.h>

#include "debugger/script/values.h"

PointOptions *point_options(ScriptState *script, unsigned point) {
    if (!g_hash_table_contains(script->point_options, GUINT_TO_POINTER(point)))
        g_hash_table_insert(script->point_options, GUINT_TO_POINTER(point),
                            g_new0(PointOptions, 1));
    return g_hash_table_lookup(script->point_options, GUINT_TO_POINTER(point));
}

const Point *take_point(const ScriptState *script, const char **rest, GError **error) {
    g_autofree char *word = take_word(rest);
    uint64_t number = 0;
    return parse_number(word, 1, UINT32_MAX, &number, error)
               ? debug_point_numbered(script->session, (unsigned)number, error)
               : NULL;
}

const Point *newest_point(const ScriptState *script) {
    const GPtrArray *points = debug_points(script->session);
    return points->len > 0 ? points->pdata[points->len - 1] : NULL;
}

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

// A place may have spaces in it, and so goes on until a restriction.
static char *take_where(const char **rest) {
    g_autoptr(GRegex) pattern =
        g_regex_new("(^|\\s)(?=(block|thread)[\\s(]+\\d)|$", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    int end = 0;
    g_regex_match(pattern, *rest, 0, &match);
    g_match_info_fetch_pos(match, 0, &start, &end);
    char *where = start > 0 ? g_strchomp(g_strndup(*rest, (gsize)start)) : g_strdup("+0");
    *rest += end;
    return where;
}

static bool set_breakpoint(ScriptState *script, const ScriptCommand *command, const char *rest,
                           GError **error) {
    g_autofree char *text = expand_numbers(script, rest, error);
    if (!text)
        return false;
    const char *given = cut_condition(text);
    const char *left = text;
    g_autofree char *where = take_where(&left);
    g_autoptr(GString) restriction = g_string_new(NULL);
    while (*left)
        if (!take_restriction(&left, restriction))
            return script_usage_error(command, error);
    if (given && restriction->len > 0)
        g_string_append_printf(restriction, " && (%s)", given);

    const Point *point =
        debug_break(script->session, where,
                    restriction->len > 0 ? restriction->str + strlen(" && ") : given, error);
    if (!point)
        return false;
    point_options(script, point->number)->is_temporary = command->variant;
    script_say(script, "%s %u at %s:%u", command->variant ? "Temporary breakpoint" : "Breakpoint",
               point->number, point->place.file, point->place.line);
    return true;
}

static bool set_printing_point(ScriptState *script, const ScriptCommand *command, const char *rest,
                               GError **error) {
    const char *comma = strchr(rest, ',');
    if (!comma)
        return script_usage_error(command, error);
    g_autofree char *where = g_strndup(rest, (gsize)(comma - rest));
    if (!set_breakpoint(script, command, where, error))
        return false;
    point_options(script, newest_point(script)->number)->printf_arguments =
        g_intern_string(comma + 1);
    return true;
}

static bool set_watchpoint(ScriptState *script, const ScriptCommand *command, const char *rest,
                           GError **error) {
    if (!take_keyword(&rest, "-l"))
        take_keyword(&rest, "-location"); // which every watchpoint on memory is
    g_autofree char *expression = expand_values(script, rest, error);
    if (!expression)
        return false;
    const char *condition = cut_condition(expression);
    if (!*expression)
        return script_usage_error(command, error);
    const Point *point = debug_watch(script->session, (PointKind)command->variant, expression,
                                     script->frame, condition, error);
    if (point)
        script_say(script, "Watchpoint %u: %s", point->number, point->expression);
    return point;
}

typedef enum { CHANGE_DELETE, CHANGE_DISABLE, CHANGE_ENABLE } PointChange;

static void change_point(ScriptState *script, PointChange change, unsigned number) {
    if (change == CHANGE_DELETE)
        debug_point_delete(script->session, number, NULL);
    else
        debug_point_enable(script->session, number, change == CHANGE_ENABLE, NULL);
}

// Takes "2" or "2-5" off `rest`. The first must be a point's.
static bool take_range(const ScriptState *script, const char **rest, uint64_t range[static 2],
                       GError **error) {
    g_autofree char *word = take_word(rest);
    const char *left = g_strdelimit(word, "-", ' ');
    const Point *first = take_point(script, &left, error);
    if (!first)
        return false;
    range[0] = range[1] = first->number;
    return !*left || parse_number(left, first->number, UINT32_MAX, &range[1], error);
}

static bool change_points(ScriptState *script, const ScriptCommand *command, const char *rest,
                          GError **error) {
    const GPtrArray *points = debug_points(script->session);
    take_keyword(&rest, "breakpoints");
    do {
        uint64_t range[2] = {0, UINT32_MAX};
        if (*rest && !take_range(script, &rest, range, error))
            return false;
        for (guint i = points->len; i-- > 0;) {
            const unsigned number = ((const Point *)points->pdata[i])->number;
            if (number >= range[0] && number <= range[1])
                change_point(script, (PointChange)command->variant, number);
        }
    } while (*rest);
    return true;
}

static bool clear(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED, const char *rest,
                  GError **error) {
    Place place;
    if (!debug_place_named(script->session, *rest ? rest : "+0", &place, error))
        return false;
    const GPtrArray *points = debug_points(script->session);
    const guint count = points->len;
    for (guint i = count; i-- > 0;) {
        const Point *point = points->pdata[i];
        if (place_equal(point->place, place))
            debug_point_delete(script->session, point->number, NULL);
    }
    return points->len < count ||
           debug_refuse(error, "There is no breakpoint on line %u.", place.line);
}

static bool set_condition(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED,
                          const char *rest, GError **error) {
    const Point *point = take_point(script, &rest, error);
    g_autofree char *condition = point ? expand_values(script, rest, error) : NULL;
    return condition && debug_point_set_condition(script->session, point->number,
                                                  *condition ? condition : NULL, error);
}

static bool ignore(ScriptState *script, const ScriptCommand *command G_GNUC_UNUSED,
                   const char *rest, GError **error) {
    const Point *point = take_point(script, &rest, error);
    return point &&
           parse_number(rest, 0, UINT32_MAX, &point_options(script, point->number)->ignored, error);
}

const ScriptCommand BREAK_COMMANDS[] = {
    {"break", "b br", "[FILE:]LINE|FUNCTION [block B] [thread T] [if CONDITION]", "stop there",
     set_breakpoint, false, false},
    {"tbreak", "", "...", "the same, once", set_breakpoint, true, false},
    {"dprintf", "", "PLACE,\"FORMAT\",EXPRESSION...", "print there, and go on", set_printing_point,
     false, false},
    {"watch", "", "EXPRESSION [if CONDITION]", "stop when it is written", set_watchpoint,
     POINT_WRITE, false},
    {"rwatch", "", "...", "when it is read", set_watchpoint, POINT_READ, false},
    {"awatch", "", "...", "when it is read or written", set_watchpoint, POINT_ACCESS, false},
    {"condition", "", "N [CONDITION]", "change or remove a condition", set_condition, 0, false},
    {"ignore", "", "N COUNT", "continue past so many hits", ignore, 0, false},
    {"delete", "d", "[N|N-M...]", "remove these, or all", change_points, CHANGE_DELETE, false},
    {"clear", "", "[[FILE:]LINE|FUNCTION]", "remove those on a line", clear, 0, false},
    {"disable", "", "[N...]", "turn these off, or all", change_points, CHANGE_DISABLE, false},
    {"enable", "", "[N...]", "turn them on again", change_points, CHANGE_ENABLE, false},
    {0},
};
