#include "text/reports/outcome.h"

#include <string.h>

#include "run/result/explain.h"
#include "text/layout/split.h"

enum { MAX_LOG_LINES = 400 };

static Foreground outcome_foreground(const RunResult *run) {
    if (run->outcome == OUTCOME_UNSUPPORTED)
        return FG_WARNING_STRONG;
    if (!run_result_exited_with_zero(run))
        return FG_BAD_STRONG;
    return run_result_succeeded(run) ? FG_GOOD : FG_PLAIN;
}

void add_outcome(Line *line, const RunResult *run) {
    const Foreground foreground = outcome_foreground(run);
    switch (run->outcome) {
    case OUTCOME_BUILD_FAILED:
        line_add(line, foreground, "build failed");
        break;
    case OUTCOME_EXITED:
        line_addf(line, foreground, "exit %d", run->code);
        break;
    case OUTCOME_SIGNALLED:
        line_add(line, foreground, signal_name(run->code));
        break;
    case OUTCOME_TIMED_OUT:
        line_add(line, foreground, "timed out");
        break;
    case OUTCOME_OVER_LIMIT:
        line_addf(line, foreground, "over the %s limit", limit_name(run->limit));
        break;
    case OUTCOME_UNSUPPORTED:
        line_add(line, foreground, "unsupported");
        break;
    }
}

void add_place(Line *line, Foreground foreground, Place place, const char *main_file) {
    if (place.file == NULL)
        return;
    if (g_strcmp0(place.file, main_file) == 0)
        line_addf(line, foreground, "line %u", place.line);
    else
        line_addf(line, foreground, "%s:%u", place.file, place.line);
}

void link_lines(Page *page, size_t first, Side side, Place place) {
    for (size_t i = first; i < page_length(page); i++)
        line_link(page_line(page, i), side, place.file, place.line);
}

void show_outcome(Page *page, Side side, const RunResult *run) {
    const size_t first = page_length(page);
    const char *sign = run->outcome == OUTCOME_UNSUPPORTED ? "! "
                       : !run_result_exited_with_zero(run) ? "✗ "
                       : run_result_succeeded(run)         ? "✓ "
                                                           : "· ";
    g_autoptr(Line) lead = line_of(outcome_foreground(run), sign);
    g_autofree char *sentence = explain_outcome(run);
    page_say_under(page, lead, FG_PLAIN, sentence);
    link_lines(page, first, side, run->stopped_at);
}

void show_notes(Page *page, const RunResult *run) {
    g_autoptr(Line) lead = line_of(FG_FAINT, "Note: ");
    for (size_t i = 0; i < run->notes->len; i++)
        page_say_under(page, lead, FG_FAINT, g_ptr_array_index(run->notes, i));
}

// nvcc writes `a.cu(12): error: ...`, the host compiler `a.cu:12:5: error: ...`, and the driver
// `nvcc fatal   : ...`.
static const char DIAGNOSTIC[] =
    "^(?:(?<file>[^ ].*?)[(:](?<line>\\d+)(?:\\)|:\\d+)?: )?"
    "(?:nvcc |ptxas |nvlink )?(?<severity>(?:fatal |catastrophic )?error|fatal|warning)[^:]*:";

// Returns the line styled, and sets `place` if the line opens a message.
static Line *diagnostic_line(const GRegex *diagnostic, const char *text, Place *place) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(diagnostic, text, 0, &match))
        return line_of(text[strspn(text, " ")] == '^' ? FG_BAD_STRONG : FG_PLAIN, text);

    g_autofree char *file = g_match_info_fetch_named(match, "file");
    g_autofree char *number = g_match_info_fetch_named(match, "line");
    *place = (Place){*file != '\0' ? g_intern_string(file) : NULL,
                     (uint32_t)g_ascii_strtoull(number, NULL, 10)};
    int start = 0;
    int end = 0;
    g_match_info_fetch_named_pos(match, "severity", &start, &end);
    Line *line = line_new();
    line_add_bytes(line, FG_ACCENT, text, (size_t)start);
    line_add_bytes(line, text[start] == 'w' ? FG_WARNING_STRONG : FG_BAD_STRONG, text + start,
                   (size_t)(end - start));
    line_add(line, FG_STRONG, text + end);
    line->landmark = true;
    return line;
}

void show_build_log(Page *page, Side side, const RunResult *run) {
    g_autoptr(GRegex) diagnostic = g_regex_new(DIAGNOSTIC, 0, 0, NULL);
    const char *log = run->build_log != NULL ? run->build_log : "";
    Place place = {0};
    size_t count = 0;
    for (Splitter lines = split_lines(log, strlen(log)); split_next(&lines);) {
        if (count++ >= MAX_LOG_LINES)
            continue;
        g_autofree char *text = g_utf8_make_valid(lines.text, (gssize)lines.size);
        if (*text != ' ')
            place = (Place){0};
        g_autoptr(Line) line = diagnostic_line(diagnostic, text, &place);
        line_link(line, side, place.file, place.line);
        page_wrap_hanging(page, NULL, line, 2);
    }
    if (count > MAX_LOG_LINES)
        page_sayf(page, FG_FAINT, "… and %zu more lines from nvcc", count - MAX_LOG_LINES);
}

static void show_advice(Page *page, const RunResult *run, const Call *call, const char *sign,
                        const char *origin) {
    const StatusAdvice advice = call_advice(call);
    g_autoptr(Line) lead = line_of(FG_BAD_STRONG, sign);
    g_autoptr(Line) headline = line_of(FG_BAD_STRONG, call->status_name);
    line_addf(headline, FG_BAD, " (%d)", call->status);
    if (call->kernel != NULL)
        line_addf(headline, FG_PLAIN, " from the launch of %s", call->kernel);
    else
        line_addf(headline, FG_PLAIN, " from %s", call->api);
    if (call->place.file != NULL)
        line_add(headline, FG_PLAIN, " at ");
    add_place(headline, FG_PLAIN, call->place, run_result_only_file(run));
    line_add(headline, FG_PLAIN, ": ");
    line_add_prose(headline, FG_STRONG, advice.meaning);
    line_add(headline, FG_STRONG, ".");
    if (origin != NULL)
        line_addf(headline, FG_PLAIN, " %s", origin);
    page_wrap(page, lead, headline);

    g_autoptr(Line) causes = line_of(FG_ACCENT, "  Usual causes: ");
    line_add_prose(causes, FG_PLAIN, advice.causes);
    page_wrap_hanging(page, NULL, causes, lead->width);
}

void show_first_failure(Page *page, Side side, const RunResult *run) {
    g_autoptr(Explanation) explanation = explain_first_failure(run);
    if (explanation == NULL)
        return;
    const size_t first = page_length(page);
    show_advice(page, run, explanation->call, "✗ ", explanation->origin);
    link_lines(page, first, side, explanation->call->place);
}

void show_status(Page *page, const RunResult *run, const Call *call) {
    show_advice(page, run, call, "· ", NULL);
}
