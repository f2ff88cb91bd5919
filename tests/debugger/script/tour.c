#include "tour.h"

#include <string.h>

#include "support/scratch.h"

static gboolean put_line_number(const GMatchInfo *match, GString *result, void *source) {
    g_autofree char *name = g_match_info_fetch(match, 0);
    g_autofree char *comment = g_strconcat(name, "\n", NULL);
    const char *at = strstr(source, comment);
    assert_non_null(at);
    unsigned line = 1;
    for (const char *each = source; each < at; each++)
        line += *each == '\n';
    g_string_append_printf(result, "%u", line);
    return false;
}

char *with_line_numbers(const char *text) {
    g_autofree char *source = read_file(TOUR);
    g_autoptr(GRegex) names = g_regex_new("@[a-z]+", 0, 0, NULL);
    return g_regex_replace_eval(names, text, -1, 0, 0, put_line_number, source, NULL);
}

Invocation *debug_tour(const char *const *arguments, const char *commands) {
    g_autofree char *script = g_strdelimit(with_line_numbers(commands), ";", '\n');
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "debug", TOUR, NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return invoke((Launch){.input = script, .environment = WORDS("COLUMNS=200")},
                  (const char *const *)words);
}

void check_says(const char *text, const char *const *parts, const char *file, int line) {
    for (; *parts; parts++) {
        g_autofree char *part = with_line_numbers(*parts);
        check_contains(text, part, true, file, line);
        text = strstr(text, part) + strlen(part);
    }
}

// The pattern's group in each line that it matches, with a space between each two.
static char *gather(const char *text, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *all = g_string_new(NULL);
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        g_string_append_printf(all, "%s%s", all->len > 0 ? " " : "", group);
    }
    return g_string_free(all, false);
}

void check_prints(const Invocation *invocation, const char *values, const char *file, int line) {
    check_status(invocation, 0, file, line);
    g_autofree char *printed = gather(invocation->out, "^\\$\\d+ = (.*)$");
    check_same_lines(printed, values, file, line);
}

void check_visits(const Invocation *invocation, const char *lines, const char *file, int line) {
    check_status(invocation, 0, file, line);
    g_autofree char *visited = gather(invocation->out, "^(\\d+)  ");
    g_autofree char *expected = with_line_numbers(lines);
    const char *later = strchr(visited, ' ');
    check_same_lines(later ? later + 1 : "", expected, file, line);
}

DebugSession *open_tour(const char *const *arguments) {
    g_setenv("CUDALAB_RUNTIME_DIR", RUNTIME_FOLDER, true);
    g_autoptr(RunRequest) request = run_request_new();
    run_request_add_path(request, TOUR);
    request->settings.args = g_strdupv((char **)arguments);
    g_autoptr(GError) error = NULL;
    DebugSession *session =
        debug_session_open(request, (DebugHistory){0}, NULL, NULL, NULL, &error);
    assert_no_error(error);
    assert_true(debug_session_has_history(session));
    return session;
}
