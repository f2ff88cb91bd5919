#include "debugger/expr/literal.h"

#include <errno.h>
#include <string.h>

static bool has_prefix(const char *text, char letter) {
    return text[0] == '0' && g_ascii_tolower(text[1]) == letter;
}

size_t literal_length(const char *text) {
    const char *end = text + 1;
    if (*text == '\'') {
        while (*end && *end != '\'')
            end += end[0] == '\\' && end[1] ? 2 : 1;
        return (size_t)(end - text) + (*end != '\0');
    }
    if (!g_ascii_isdigit(text[*text == '.']))
        return 0;
    const char exponent = has_prefix(text, 'x') ? 'p' : 'e';
    while (g_ascii_isalnum(*end) || *end == '.' ||
           ((*end == '+' || *end == '-') && g_ascii_tolower(end[-1]) == exponent))
        end++;
    return (size_t)(end - text);
}

static bool read_character(const char *text, Value *value) {
    static const char LETTERS[] = "abtnvfr\\'\"?";
    static const char MEANINGS[] = "\a\b\t\n\v\f\r\\'\"?";
    const char *letter = text[1] == '\\' && text[2] ? strchr(LETTERS, text[2]) : NULL;
    uint64_t code = (uint8_t)(letter ? MEANINGS[letter - LETTERS] : text[1]);
    char *end = (char *)text + (letter ? 3 : 2);
    if (text[1] == '\\' && !letter) {
        const bool is_hex = text[2] == 'x';
        if (!g_ascii_isxdigit(text[2 + is_hex]))
            return false;
        code = g_ascii_strtoull(text + 2 + is_hex, &end, is_hex ? 16 : 8);
    }
    *value = value_of_integer(&TYPE_CHAR, code);
    return text[1] != '\0' && code <= UINT8_MAX && g_str_equal(end, "'");
}

static bool read_real(const char *text, Value *value) {
    char *end = NULL;
    const double number = g_ascii_strtod(text, &end);
    const bool is_float = g_ascii_strcasecmp(end, "f") == 0;
    *value = value_of_real(is_float ? &TYPE_FLOAT : &TYPE_DOUBLE, number);
    return is_float || *end == '\0' || g_ascii_strcasecmp(end, "l") == 0;
}

// As in C, an integer has the first type that holds it, and a decimal one is unsigned only with a
// suffix.
static bool read_integer(const char *text, Value *value) {
    static const char *const SUFFIXES[] = {"", "u", "l", "ll", "ul", "ull", "lu", "llu", NULL};
    const bool is_binary = has_prefix(text, 'b') && g_ascii_isdigit(text[2]);
    char *end = NULL;
    errno = 0;
    const uint64_t number = g_ascii_strtoull(text + (is_binary ? 2 : 0), &end, is_binary ? 2 : 0);
    const bool fits = errno == 0;
    g_autofree char *suffix = g_ascii_strdown(end, -1);
    const bool is_unsigned = strchr(suffix, 'u');
    const bool is_long =
        strchr(suffix, 'l') || number > (is_unsigned || *text == '0' ? UINT32_MAX : INT32_MAX);
    if (is_long)
        *value = value_of_integer(
            is_unsigned || number > INT64_MAX ? &TYPE_UNSIGNED_LONG : &TYPE_LONG, number);
    else
        *value = value_of_integer(is_unsigned || number > INT32_MAX ? &TYPE_UNSIGNED : &TYPE_INT,
                                  number);
    return fits && g_strv_contains(SUFFIXES, suffix);
}

bool literal_read(const char *text, Value *value) {
    if (*text == '\'')
        return read_character(text, value);
    return strpbrk(text, has_prefix(text, 'x') ? ".pP" : ".eE") ? read_real(text, value)
                                                                : read_integer(text, value);
}
