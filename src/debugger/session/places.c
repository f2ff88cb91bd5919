#include "debugger/session/places.h"

#include <string.h>

#include "base/suggest.h"
#include "debugger/session/position.h"
#include "debugger/session/search.h"

static const json_t *functions_of(DebugSession *session, GError **error) {
    if (!session->code) {
        json_auto_t *reply =
            channel_request(session->channel, json_pack("{si}", "request", REQUEST_CODE),
                            session->cancellable, error);
        session->code = json_incref(json_object_get(reply, "functions"));
    }
    return session->code;
}

static Place place_in(const DebugSession *session, const json_t *line) {
    return (Place){name_of_path(session, string_in(line, "path")),
                   (uint32_t)number_in(line, "line")};
}

static void add_stop_condition(DebugSession *session, BreakTarget *target, StopEvent event,
                               const json_t *line) {
    json_auto_t *stop_condition =
        stop_condition_at(stop_condition_new(session, event, THREAD_SCOPE_ALL, (GridThread){0}),
                          string_in(line, "path"), (uint32_t)number_in(line, "line"));
    target->place = place_in(session, line);
    for (size_t i = 0; i < json_array_size(target->stop_conditions); i++)
        if (json_equal(stop_condition, json_array_get(target->stop_conditions, i)))
            return;
    json_array_append(target->stop_conditions, stop_condition);
}

static void add_opening(DebugSession *session, BreakTarget *target, const json_t *function) {
    add_stop_condition(session, target,
                       flag_in(function, "is_inlined") ? STOP_EVENT_LINE
                                                       : STOP_EVENT_FUNCTION_ENTRY,
                       json_array_get(json_object_get(function, "lines"), 0));
}

// A file goes by its whole name, or by the end of it.
static bool is_called(const char *file, const char *name) {
    if (!file || !g_str_has_suffix(file, name))
        return false;
    const size_t rest = strlen(file) - strlen(name);
    return rest == 0 || file[rest - 1] == '/';
}

// Notes the candidate if it is the nearest so far in the wanted file, and says whether it is there.
static bool consider(Place candidate, Place wanted, Place *nearest) {
    if (!is_called(candidate.file, wanted.file))
        return false;
    const int64_t distance = ABS((int64_t)candidate.line - wanted.line);
    const int64_t best = ABS((int64_t)nearest->line - wanted.line);
    if (!nearest->file || distance < best || (distance == best && candidate.line > wanted.line))
        *nearest = candidate;
    return distance == 0;
}

static const char *default_file(const DebugSession *session) {
    const char *present = session->position.stop.place.file;
    return present ? present
                   : session_format(session, "%s",
                                    ((const RunFile *)session->request->sources->pdata[0])->name);
}

// For a line with no code, the target's place is the nearest that has some.
static bool find_target(DebugSession *session, Place place, BreakTarget *target, GError **error) {
    const json_t *functions = functions_of(session, error);
    if (!functions)
        return false;
    *target = (BreakTarget){.stop_conditions = json_array()};
    Place nearest = {0};
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const json_t *lines = json_object_get(json_array_get(functions, i), "lines");
        for (size_t j = 0; j < json_array_size(lines); j++)
            if (consider(place_in(session, json_array_get(lines, j)), place, &nearest))
                add_stop_condition(session, target, STOP_EVENT_LINE, json_array_get(lines, j));
    }
    const bool has_code = target->place.file;
    for (size_t i = 0; !has_code && i < json_array_size(functions); i++) {
        const json_t *function = json_array_get(functions, i);
        if (consider(place_in(session, json_object_get(function, "heading")), place, &nearest))
            add_opening(session, target, function);
    }
    for (guint i = 0; !target->place.file && i < session->run->calls->len; i++)
        if (consider(g_array_index(session->run->calls, Call, i).place, place, &nearest))
            target->place = nearest;

    if (!nearest.file)
        return debug_refuse(error, "No file called %s has device code or a CUDA call that ran.",
                            place.file);
    target->place = target->place.file ? target->place : nearest;
    return true;
}

bool target_at(DebugSession *session, Place place, BreakTarget *target, GError **error) {
    place.file = place.file ? place.file : default_file(session);
    if (!find_target(session, place, target, error))
        return false;
    return json_array_size(target->stop_conditions) > 0 || target->place.line == place.line ||
           debug_refuse(
               error,
               "Line %u of %s has no code to stop at. The debugger stops in kernels and at "
               "CUDA calls, and the nearest such line is %u.",
               place.line, target->place.file, target->place.line);
}

// "scale" names "maths::scale<4>" too.
static bool is_function_called(const char *function, const char *name) {
    g_autofree char *bare = g_strndup(function, strcspn(function, "<"));
    g_autofree char *member = g_strconcat("::", name, NULL);
    return g_str_equal(function, name) || g_str_equal(bare, name) ||
           g_str_has_suffix(bare, member) || g_str_has_suffix(function, member);
}

static bool target_in_function(DebugSession *session, const char *name, BreakTarget *target,
                               GError **error) {
    const json_t *functions = functions_of(session, error);
    if (!functions)
        return false;
    *target = (BreakTarget){.stop_conditions = json_array()};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const json_t *function = json_array_get(functions, i);
        g_ptr_array_add(names, (void *)string_in(function, "name"));
        if (is_function_called(string_in(function, "name"), name))
            add_opening(session, target, function);
    }
    if (g_str_equal(name, "main") && session->run->calls->len > 0)
        target->place = g_array_index(session->run->calls, Call, 0).place;
    if (target->place.file)
        return true;
    g_ptr_array_add(names, NULL);
    const char *nearest = nearest_choice(name, (const char *const *)names->pdata);
    if (nearest)
        return debug_refuse(error, "No kernel or device function is called %s. Did you mean %s?",
                            name, nearest);
    return debug_refuse(
        error,
        "No kernel or device function is called %s. For host code, give the line of a "
        "CUDA call.",
        name);
}

// The name of a function, without the parameters that gdb allows after it.
static char *without_parameters(const char *name) {
    const char *parameters = strrchr(name, '(');
    const bool is_name = !parameters || g_str_has_suffix(name, "operator()");
    return g_strchomp(is_name ? g_strdup(name) : g_strndup(name, (gsize)(parameters - name)));
}

// Sets the line if `where` has one, and otherwise the function.
static bool parse_where(DebugSession *session, const char *where, Place *place, char **function,
                        GError **error) {
    g_autoptr(GString) text = g_string_new(where);
    g_string_replace(text, "\"", "", 0);
    g_string_replace(text, "'", "", 0);
    const char *colon = strrchr(text->str, ':');
    const bool has_file = colon && (colon == text->str || colon[-1] != ':');
    const char *last = has_file ? colon + 1 : text->str;
    const bool is_relative = !has_file && (*last == '+' || *last == '-');
    if (!*last)
        return debug_refuse(error, "A line's number or a function's name is missing.");
    if (!is_relative && !g_ascii_isdigit(*last)) {
        *function = without_parameters(last);
        return true;
    }
    gint64 line = 0;
    if (!g_ascii_string_to_signed(last, 10, -INT32_MAX, INT32_MAX, &line, NULL))
        return debug_refuse(error, "\"%s\" is not a line's number. A condition goes after \"if\".",
                            last);
    *place =
        (Place){has_file && colon > text->str
                    ? session_format(session, "%.*s", (int)(colon - text->str), text->str)
                    : default_file(session),
                (uint32_t)MAX(line + (is_relative ? session->position.stop.place.line : 0), 0)};
    return true;
}

bool target_named(DebugSession *session, const char *where, BreakTarget *target, GError **error) {
    Place place = {0};
    g_autofree char *function = NULL;
    return parse_where(session, where, &place, &function, error) &&
           (function ? target_in_function(session, function, target, error)
                     : target_at(session, place, target, error));
}

bool debug_place_named(DebugSession *session, const char *where, Place *place, GError **error) {
    g_auto(BreakTarget) target = {0};
    g_autofree char *function = NULL;
    if (!parse_where(session, where, place, &function, error))
        return false;
    if (function && !target_in_function(session, function, &target, error))
        return false;
    if (!function && !find_target(session, *place, &target, error))
        return false;
    *place = (Place){target.place.file, function ? target.place.line : place->line};
    return true;
}
