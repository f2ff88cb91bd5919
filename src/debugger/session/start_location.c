#include "debugger/session/start_location.h"

#include <string.h>

static bool is_at(const Landing *landing, Place place) {
    return landing->place.line == 0 || place_equal(landing->place, place);
}

static bool means_finding(const Landing *landing, const Finding *finding) {
    return finding->kind == landing->finding && is_at(landing, finding->place);
}

static bool means_call(const Landing *landing, const Call *call) {
    return g_strcmp0(call->api, landing->api) == 0 && is_at(landing, call->place);
}

static Place lasting(Place place) {
    return (Place){g_intern_string(place.file), place.line};
}

Landing landing_at_finding(const RunResult *run, const Finding *finding) {
    Landing landing = {LAND_AT_FINDING, lasting(finding->place), .finding = finding->kind};
    for (const Finding *other = &g_array_index(run->findings, Finding, 0); other < finding; other++)
        landing.earlier += means_finding(&landing, other);
    return landing;
}

Landing landing_at_call(const RunResult *run, const Call *call) {
    Landing landing = {LAND_AT_CALL, lasting(call->place), .api = g_intern_string(call->api)};
    for (guint i = 0; i < run->calls->len && &g_array_index(run->calls, Call, i) != call; i++)
        landing.earlier += means_call(&landing, &g_array_index(run->calls, Call, i));
    return landing;
}

static bool reach_finding(const Landing *landing, DebugSession *session, GError **error) {
    const GArray *findings = debug_session_run(session)->findings;
    unsigned passed = 0;
    for (guint i = 0; i < findings->len; i++)
        if (means_finding(landing, &g_array_index(findings, Finding, i)) &&
            passed++ == landing->earlier)
            return debug_go_to_finding(session, i, error);
    g_set_error(error, DEBUG_ERROR, DEBUG_ERROR_REFUSED, "This run has no such finding as \"%s\".",
                finding_kind_name(landing->finding));
    return false;
}

static bool reach_call(const Landing *landing, DebugSession *session, GError **error) {
    const RunResult *run = debug_session_run(session);
    unsigned passed = 0;
    for (guint i = 0; i < run->calls->len; i++)
        if (means_call(landing, &g_array_index(run->calls, Call, i)) &&
            passed++ == landing->earlier)
            return debug_go_to_call(session, i, true, NULL) ||
                   debug_go_to_call(session, i, false, error);
    if (run->stopped_in && means_call(landing, run->stopped_in))
        return debug_move(session, MOVE_END, FORWARDS, error);
    g_set_error(error, DEBUG_ERROR, DEBUG_ERROR_REFUSED, "This run has no such call of %s.",
                landing->api);
    return false;
}

static char *without_blanks(const char *text) {
    GString *kept = g_string_new(NULL);
    for (; *text; text++)
        if (*text == '\n' || !g_ascii_isspace(*text))
            g_string_append_c(kept, *text);
    return g_string_free(kept, false);
}

// The first line that has the code; or 0.
static uint32_t line_with(const char *source, const char *code) {
    g_autofree char *haystack = without_blanks(source ? source : "");
    g_autofree char *needle = without_blanks(code);
    const char *found = strstr(haystack, needle);
    uint32_t line = found != NULL;
    for (const char *at = haystack; found && at < found; at++)
        line += *at == '\n';
    return line;
}

static bool reach_line(const Landing *landing, DebugSession *session, const char *main_file,
                       GError **error) {
    Place place = landing->place;
    if (landing->code)
        place = (Place){main_file, line_with(debug_source(session, main_file), landing->code)};
    if (place.line == 0) {
        g_set_error(error, DEBUG_ERROR, DEBUG_ERROR_REFUSED, "No line of %s has \"%s\".", main_file,
                    landing->code ? landing->code : "");
        return false;
    }

    g_autofree char *where = g_strdup_printf("%s:%u", place.file, place.line);
    const Point *point = debug_break(session, where, landing->condition, error);
    if (!point)
        return false;
    const unsigned number = point->number;
    const uint64_t start = debug_session_stop(session)->moment;
    const bool moved = debug_move(session, MOVE_CONTINUE, FORWARDS, error);
    const bool hit = moved && debug_session_stop(session)->reason == STOP_BREAKPOINT;
    debug_point_delete(session, number, NULL);
    if (moved && !hit && debug_go_to_moment(session, start, error))
        g_set_error(error, DEBUG_ERROR, DEBUG_ERROR_REFUSED,
                    "The program never comes to line %u%s%s.", place.line,
                    landing->condition ? " with " : "",
                    landing->condition ? landing->condition : "");
    return hit;
}

bool landing_reach(const Landing *landing, DebugSession *session, const char *main_file,
                   GError **error) {
    switch (landing->kind) {
    case LAND_AT_FINDING:
        return reach_finding(landing, session, error);
    case LAND_AT_CALL:
        return reach_call(landing, session, error);
    case LAND_AT_LINE:
        return reach_line(landing, session, main_file, error);
    default:
        return true;
    }
}

void landing_reach_first_finding(DebugSession *session) {
    // Some findings belong to no moment.
    const guint count = debug_session_run(session)->findings->len;
    for (guint i = 0; i < count && !debug_go_to_finding(session, i, NULL); i++)
        continue;
}
