#include "course/lesson/output.h"

#include <math.h>
#include <string.h>

// A number, a word or one mark of punctuation. At the end of a line its length is 0.
typedef struct {
    const char *text;
    size_t length;
    bool is_number;
    double value;
} OutputToken;

static bool is_word_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

static bool starts_with_digits(const char *text) {
    text += *text == '+' || *text == '-';
    text += *text == '.';
    return g_ascii_isdigit(*text);
}

static OutputToken next_token(const char **cursor) {
    const char *start = *cursor + strspn(*cursor, " \t\r");
    OutputToken token = {.text = start};
    if (*start && *start != '\n') {
        char *number_end = NULL;
        if (!g_ascii_isspace(*start))
            token.value = g_ascii_strtod(start, &number_end);
        // "1.5ms" starts with a number, as "nan" does and "nanoseconds" does not.
        token.is_number = number_end && number_end > start &&
                          (starts_with_digits(start) || !is_word_byte(*number_end));
        token.length = token.is_number ? (size_t)(number_end - start) : 1;
        while (!token.is_number && is_word_byte(*start) && is_word_byte(start[token.length]))
            token.length++;
    }
    *cursor = start + token.length;
    return token;
}

static bool same_spelling(OutputToken a, OutputToken b) {
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static bool tokens_match(OutputToken actual, OutputToken expected, Tolerance tolerance) {
    if (!actual.is_number || !expected.is_number)
        return same_spelling(actual, expected);
    if (isnan(actual.value) || isnan(expected.value))
        return false;

    // From 2^53 on a double drops digits, so two checksums could compare as equal.
    bool digits_lost = fabs(expected.value) >= 0x1p53 && tolerance.relative == 0;
    if (digits_lost || isinf(expected.value))
        return same_spelling(actual, expected);
    return fabs(actual.value - expected.value) <=
           tolerance.absolute + tolerance.relative * fabs(expected.value);
}

size_t output_first_difference(const char *actual, const char *expected, Tolerance tolerance) {
    size_t line = 1;
    while (*actual || *expected) {
        OutputToken token = next_token(&actual);
        if (!tokens_match(token, next_token(&expected), tolerance))
            return line;
        if (token.length == 0) {
            actual += *actual == '\n';
            expected += *expected == '\n';
            line++;
        }
    }
    return 0;
}

// The last token is the end of the line.
static GArray *tokens_of_line(const char *line) {
    GArray *tokens = g_array_new(false, false, sizeof(OutputToken));
    OutputToken token;
    do {
        token = next_token(&line);
        g_array_append_val(tokens, token);
    } while (token.length > 0);
    return tokens;
}

// Token `index` of the first `count`; past those, an empty one where the next starts.
static OutputToken token_at(const GArray *tokens, size_t index, size_t count) {
    OutputToken token = g_array_index(tokens, OutputToken, MIN(index, count));
    return index < count ? token : (OutputToken){.text = token.text};
}

static OutputSpan span_of(OutputToken token, const char *line) {
    return (OutputSpan){(size_t)(token.text - line), token.length};
}

GArray *output_line_differences(const char *actual, const char *expected, Tolerance tolerance) {
    g_autoptr(GArray) got = tokens_of_line(actual);
    g_autoptr(GArray) wanted = tokens_of_line(expected);

    // Setting aside the ends that match keeps one extra word from marking all that follow it.
    size_t got_count = got->len - 1;
    size_t wanted_count = wanted->len - 1;
    while (got_count > 0 && wanted_count > 0 &&
           tokens_match(g_array_index(got, OutputToken, got_count - 1),
                        g_array_index(wanted, OutputToken, wanted_count - 1), tolerance)) {
        got_count--;
        wanted_count--;
    }

    GArray *differences = g_array_new(false, false, sizeof(OutputDifference));
    for (size_t i = 0; i < MAX(got_count, wanted_count); i++) {
        OutputToken left = token_at(got, i, got_count);
        OutputToken right = token_at(wanted, i, wanted_count);
        OutputDifference difference = {span_of(left, actual), span_of(right, expected)};
        if (!tokens_match(left, right, tolerance))
            g_array_append_val(differences, difference);
    }
    return differences;
}
