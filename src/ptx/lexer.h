// PTX text as tokens, one at a time. After the first error there is only TOKEN_END, so the parser
// unwinds by itself and its rules need not pass failure along.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    TOKEN_END,
    TOKEN_NAME,      // %r1, %tid.x, ld.global.f32
    TOKEN_DIRECTIVE, // .reg, .b32
    TOKEN_INTEGER,
    TOKEN_FLOAT,  // 0f3F800000
    TOKEN_DOUBLE, // 0d3FF0000000000000, 1.0
    TOKEN_STRING, // the text is without its quotes
    TOKEN_PUNCTUATION,
} TokenKind;

typedef struct {
    const char *next;
    const char *end;
    GError *error;

    // The current token.
    TokenKind kind;
    GString *text;
    uint64_t bits;
    uint32_t line;
} PtxLexer;

void lexer_start(PtxLexer *lexer, const char *text, size_t length);
void lexer_clear(PtxLexer *lexer);
void lexer_advance(PtxLexer *lexer);

// Records an error at the current token, unless there is one already.
void lexer_fail(PtxLexer *lexer, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Like lexer_fail, for good PTX that the parser does not support.
void lexer_unsupported(PtxLexer *lexer, const char *what);

bool lexer_at(const PtxLexer *lexer, const char *text);
bool lexer_accept(PtxLexer *lexer, const char *text);
void lexer_expect(PtxLexer *lexer, const char *text);
uint64_t lexer_expect_integer(PtxLexer *lexer, uint64_t most);

// Moves past the next `character` without reading the tokens before it.
void lexer_skip_past(PtxLexer *lexer, char character);
