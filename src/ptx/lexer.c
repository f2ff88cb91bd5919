#include "ptx/lexer.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "ptx/module.h"

static char peek(const PtxLexer *lexer, ptrdiff_t ahead) {
    if (lexer->end - lexer->next <= ahead)
        return '\0';
    return lexer->next[ahead];
}

static void skip_character(PtxLexer *lexer) {
    if (lexer->next < lexer->end && *lexer->next++ == '\n')
        lexer->line++;
}

static void skip_until(PtxLexer *lexer, char character) {
    while (lexer->next < lexer->end && *lexer->next != character)
        skip_character(lexer);
}

static void skip_block_comment(PtxLexer *lexer) {
    lexer->next += 2;
    do {
        skip_until(lexer, '*');
        skip_character(lexer);
    } while (lexer->next < lexer->end && *lexer->next != '/');
    skip_character(lexer);
}

static void skip_blanks(PtxLexer *lexer) {
    for (;;) {
        if (g_ascii_isspace(peek(lexer, 0)))
            skip_character(lexer);
        else if (peek(lexer, 0) == '/' && peek(lexer, 1) == '/')
            skip_until(lexer, '\n');
        else if (peek(lexer, 0) == '/' && peek(lexer, 1) == '*')
            skip_block_comment(lexer);
        else
            return;
    }
}

static bool is_name_character(char c) {
    return g_ascii_isalnum(c) || c == '_' || c == '$';
}

// A name runs through its dots, as an opcode does; a directive ends at one, as in ".reg.b32".
static void scan_word(PtxLexer *lexer, bool through_dots) {
    lexer->next++;
    for (;;) {
        if (is_name_character(peek(lexer, 0)) || (through_dots && peek(lexer, 0) == '.'))
            lexer->next++;
        else if (peek(lexer, 0) == ':' && peek(lexer, 1) == ':')
            lexer->next += 2;
        else
            return;
    }
}

static void scan_number(PtxLexer *lexer) {
    const bool decimal = !g_ascii_isalpha(peek(lexer, 1)) || peek(lexer, 0) != '0';
    scan_word(lexer, true);
    const bool signed_exponent = decimal && g_ascii_tolower(lexer->next[-1]) == 'e' &&
                                 (peek(lexer, 0) == '+' || peek(lexer, 0) == '-');
    if (signed_exponent)
        scan_word(lexer, false);
}

static void scan_string(PtxLexer *lexer) {
    lexer->next++;
    while (lexer->next < lexer->end && *lexer->next != '"') {
        if (*lexer->next == '\\')
            skip_character(lexer);
        skip_character(lexer);
    }
}

static void evaluate_number(PtxLexer *lexer) {
    const char *text = lexer->text->str;
    const int prefix = text[0] == '0' ? g_ascii_tolower(text[1]) : 0;
    char *rest = NULL;
    errno = 0;
    if (prefix == 'f' || prefix == 'd') {
        lexer->kind = prefix == 'f' ? TOKEN_FLOAT : TOKEN_DOUBLE;
        lexer->bits = g_ascii_strtoull(text + 2, &rest, 16);
    } else if (prefix != 'x' && strpbrk(text, ".eE")) {
        const double value = g_ascii_strtod(text, &rest);
        lexer->kind = TOKEN_DOUBLE;
        memcpy(&lexer->bits, &value, sizeof value);
    } else {
        lexer->bits =
            prefix == 'b' ? g_ascii_strtoull(text + 2, &rest, 2) : g_ascii_strtoull(text, &rest, 0);
        rest += *rest == 'U';
    }
    if (*rest != '\0' || errno != 0)
        lexer_fail(lexer, "'%.40s' is not a number", text);
}

void lexer_advance(PtxLexer *lexer) {
    skip_blanks(lexer);
    const char *start = lexer->next;
    const char first = peek(lexer, 0);
    if (first == '\0') {
        lexer->kind = TOKEN_END;
    } else if (g_ascii_isdigit(first)) {
        lexer->kind = TOKEN_INTEGER;
        scan_number(lexer);
    } else if (is_name_character(first) || first == '%' || first == '.') {
        lexer->kind = first == '.' ? TOKEN_DIRECTIVE : TOKEN_NAME;
        scan_word(lexer, first != '.');
    } else if (first == '"') {
        lexer->kind = TOKEN_STRING;
        scan_string(lexer);
        start++;
    } else {
        lexer->kind = TOKEN_PUNCTUATION;
        lexer->next++;
    }

    g_string_truncate(lexer->text, 0);
    g_string_append_len(lexer->text, start, lexer->next - start);
    if (lexer->kind == TOKEN_STRING)
        skip_character(lexer);
    else if (lexer->kind == TOKEN_INTEGER)
        evaluate_number(lexer);
}

void lexer_start(PtxLexer *lexer, const char *text, size_t length) {
    *lexer = (PtxLexer){.next = text, .end = text + length, .text = g_string_new(NULL), .line = 1};
    lexer_advance(lexer);
}

void lexer_clear(PtxLexer *lexer) {
    g_string_free(lexer->text, TRUE);
    g_clear_error(&lexer->error);
}

void lexer_fail(PtxLexer *lexer, const char *format, ...) {
    if (!lexer->error) {
        va_list arguments;
        va_start(arguments, format);
        lexer->error = g_error_new_valist(PTX_ERROR, PTX_ERROR_SYNTAX, format, arguments);
        va_end(arguments);
        g_prefix_error(&lexer->error, "line %" PRIu32 ": ", lexer->line);
    }
    lexer->next = lexer->end;
    lexer->kind = TOKEN_END;
    g_string_truncate(lexer->text, 0);
}

void lexer_unsupported(PtxLexer *lexer, const char *what) {
    const bool is_first = !lexer->error;
    lexer_fail(lexer, "%s", what);
    if (is_first)
        lexer->error->code = PTX_ERROR_UNSUPPORTED;
}

bool lexer_at(const PtxLexer *lexer, const char *text) {
    return lexer->text->str[0] == text[0] && lexer->kind != TOKEN_STRING &&
           g_str_equal(lexer->text->str, text);
}

bool lexer_accept(PtxLexer *lexer, const char *text) {
    if (!lexer_at(lexer, text))
        return false;
    lexer_advance(lexer);
    return true;
}

void lexer_expect(PtxLexer *lexer, const char *text) {
    if (!lexer_accept(lexer, text))
        lexer_fail(lexer, "expected '%s' but found '%.40s'", text, lexer->text->str);
}

uint64_t lexer_expect_integer(PtxLexer *lexer, uint64_t most) {
    const uint64_t value = lexer->bits;
    if (lexer->kind != TOKEN_INTEGER || value > most) {
        lexer_fail(lexer, "expected a whole number up to %" PRIu64 " but found '%.40s'", most,
                   lexer->text->str);
        return 0;
    }
    lexer_advance(lexer);
    return value;
}

void lexer_skip_past(PtxLexer *lexer, char character) {
    const char text[] = {character, '\0'};
    if (!lexer_at(lexer, text)) {
        skip_until(lexer, character);
        lexer_advance(lexer);
    }
    lexer_expect(lexer, text);
}
