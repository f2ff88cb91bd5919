// The rules for numbers, and for the arithmetic on whole ones that inline assembly often leaves to
// ptxas. The operators and their precedence are C's.
#include "ptx/parser.h"

#include <string.h>

static PtxOperand integer(uint64_t bits) {
    return (PtxOperand){.kind = PTX_OPERAND_INTEGER, .bits = bits};
}

static uint64_t whole(PtxParser *parser, PtxOperand number) {
    if (number.kind != PTX_OPERAND_INTEGER)
        lexer_unsupported(parser->lexer, "arithmetic on floating-point constants");
    return number.bits;
}

static PtxOperand negative(PtxOperand number) {
    if (number.kind == PTX_OPERAND_INTEGER)
        return integer(-number.bits);
    number.bits ^= UINT64_C(1) << (number.kind == PTX_OPERAND_FLOAT ? 31 : 63);
    return number;
}

// literal = INTEGER | FLOAT | DOUBLE
static PtxOperand parse_literal(PtxParser *parser) {
    PtxLexer *lexer = parser->lexer;
    PtxOperand number = integer(lexer->bits);
    if (lexer->kind == TOKEN_FLOAT || lexer->kind == TOKEN_DOUBLE)
        number.kind = lexer->kind == TOKEN_FLOAT ? PTX_OPERAND_FLOAT : PTX_OPERAND_DOUBLE;
    else if (lexer_at(lexer, "WARP_SZ"))
        number.bits = 32;
    else if (lexer->kind != TOKEN_INTEGER)
        lexer_fail(lexer, "expected a number but found '%.40s'", lexer->text->str);
    lexer_advance(lexer);
    return number;
}

// factor = ("-" | "+" | "~") factor | "(" number ")" | literal
static PtxOperand parse_factor(PtxParser *parser) {
    PtxLexer *lexer = parser->lexer;
    PtxOperand number;
    parser_enter(parser);
    if (lexer_accept(lexer, "-")) {
        number = negative(parse_factor(parser));
    } else if (lexer_accept(lexer, "+")) {
        number = parse_factor(parser);
    } else if (lexer_accept(lexer, "~")) {
        number = integer(~whole(parser, parse_factor(parser)));
    } else if (lexer_accept(lexer, "(")) {
        number = parse_number(parser);
        lexer_expect(lexer, ")");
    } else {
        number = parse_literal(parser);
    }
    parser_leave(parser);
    return number;
}

// From the loosest. A shift is written with its character twice.
static const char *const OPERATORS[] = {"|", "^", "&", "<>", "+-", "*/"};

static uint64_t apply(PtxLexer *lexer, char symbol, uint64_t a, uint64_t b) {
    switch (symbol) {
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '&':
        return a & b;
    case '<':
        return a << b % 64;
    case '>':
        return (uint64_t)((int64_t)a >> b % 64);
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    default:
        if (b != 0)
            return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
        lexer_fail(lexer, "a constant is divided by zero");
        return 0;
    }
}

static PtxOperand parse_level(PtxParser *parser, size_t level) {
    if (level == G_N_ELEMENTS(OPERATORS))
        return parse_factor(parser);
    PtxLexer *lexer = parser->lexer;
    PtxOperand left = parse_level(parser, level + 1);
    while (lexer->kind == TOKEN_PUNCTUATION && strchr(OPERATORS[level], lexer->text->str[0])) {
        const char symbol[] = {lexer->text->str[0], '\0'};
        lexer_advance(lexer);
        if (strchr("<>", symbol[0]) && !lexer_accept(lexer, symbol))
            lexer_unsupported(lexer, "comparisons between constants");
        const uint64_t right = whole(parser, parse_level(parser, level + 1));
        left = integer(apply(lexer, symbol[0], whole(parser, left), right));
    }
    return left;
}

// number = factor {OPERATOR factor}
PtxOperand parse_number(PtxParser *parser) {
    return parse_level(parser, 0);
}

// offset = [number that starts with "+" or "-"]
int64_t parse_offset(PtxParser *parser) {
    if (lexer_at(parser->lexer, "+") || lexer_at(parser->lexer, "-"))
        return (int64_t)parse_number(parser).bits;
    return 0;
}
