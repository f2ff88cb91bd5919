#include "grade/marking/unchanged.h"

#include <string.h>

#include "base/byte_order_mark.h"
#include "grade/sandbox/allowed_flags.h"

static const char *past_literal(const char *start) {
    const char *at = start + 1;
    while (*at && *at != *start && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at == *start ? at + 1 : at;
}

static const char *past_word(const char *at) {
    while (g_ascii_isalnum(*at) || *at == '_')
        at++;
    return at;
}

static const char *past_blanks(const char *at) {
    for (;;) {
        if (g_ascii_isspace(*at) || (at[0] == '\\' && g_ascii_isspace(at[1])))
            at++;
        else if (strncmp(at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            at += strlen(BYTE_ORDER_MARK);
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\r\n");
        else if (at[0] == '/' && at[1] == '*' && strstr(at + 2, "*/"))
            at = strstr(at + 2, "*/") + 2;
        else
            return at;
    }
}

// A word, a literal or any other one character; 0 at the end.
static size_t token_length(const char *at) {
    const char *end = *at == '"' || *at == '\'' ? past_literal(at) : past_word(at);
    return end > at ? (size_t)(end - at) : *at != '\0';
}

static bool have_same_tokens(const char *first, const char *second) {
    for (size_t length = 1; length > 0; first += length, second += length) {
        first = past_blanks(first);
        second = past_blanks(second);
        length = token_length(first);
        if (length != token_length(second) || memcmp(first, second, length) != 0)
            return false;
    }
    return true;
}

bool sources_are_alike(const char *first, const char *second) {
    g_auto(GStrv) first_flags = flags_asked_for("", first, NULL);
    g_auto(GStrv) second_flags = flags_asked_for("", second, NULL);
    return first_flags && second_flags &&
           g_strv_equal((const char *const *)first_flags, (const char *const *)second_flags) &&
           have_same_tokens(first, second);
}

static bool files_are_alike(const char *first_path, const char *second_path) {
    g_autofree char *first = NULL;
    g_autofree char *second = NULL;
    return g_file_get_contents(first_path, &first, NULL, NULL) &&
           g_file_get_contents(second_path, &second, NULL, NULL) && have_same_tokens(first, second);
}

// An attempt's files start with its copies of the lesson's, in their order.
bool attempts_are_alike(const Attempt *attempt, const Attempt *given) {
    for (size_t i = 0; given->files[i]; i++)
        if (!files_are_alike(attempt->files[i], given->files[i]))
            return false;
    return sources_are_alike(attempt->source, given->source);
}
