#include "course/judge/quote.h"

#include <string.h>

enum { LONGEST_QUOTE = 160 };

char *quote_line(const char *text, size_t number) {
    for (; number > 1 && *text; text++)
        number -= *text == '\n';
    int length = (int)strcspn(text, "\r\n");
    if (length == 0)
        return g_strdup(*text ? "blank" : "missing");
    if (length <= LONGEST_QUOTE)
        return g_strdup_printf("\"%.*s\"", length, text);
    const char *cut = g_utf8_find_prev_char(text, text + LONGEST_QUOTE);
    return g_strdup_printf("\"%.*s...\"", (int)(cut - text), text);
}

// A warning may have the word "error" in it, and the linker's own "error:" says only that it
// failed.
char *quote_build_error(const RunResult *run) {
    g_autoptr(GRegex) cause = g_regex_new(
        "^\\S.*(\\b(error|fatal)( #\\S+)? *:|undefined reference|multiple definition).*",
        G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *log = run_output_text(run->errors);
    g_autoptr(GMatchInfo) match = NULL;
    int start = 0;
    if (g_regex_match(cause, log, 0, &match))
        g_match_info_fetch_pos(match, 0, &start, NULL);
    return quote_line(log + start, 1);
}
