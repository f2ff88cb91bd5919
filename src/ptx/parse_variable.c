// The rules for variables and parameters, and their initialisers.
#include "ptx/parser.h"

#include <string.h>

static const uint64_t MAX_VARIABLE_SIZE = UINT64_C(1) << 40;
static const uint64_t MAX_ALIGNMENT = UINT64_C(1) << 20;

static uint64_t number_as(PtxOperand number, PtxType type) {
    if (number.kind != PTX_OPERAND_DOUBLE || type != PTX_F32)
        return number.bits;
    double wide = 0;
    memcpy(&wide, &number.bits, sizeof wide);
    const float narrow = (float)wide;
    uint32_t bits = 0;
    memcpy(&bits, &narrow, sizeof bits);
    return bits;
}

static void append_element(PtxVariable *variable, uint64_t bits) {
    const uint64_t element[2] = {bits, 0};
    g_byte_array_append(variable->initial, (const guint8 *)element, ptx_type_size(variable->type));
}

// reference = (NAME | "generic" "(" NAME ")") offset
static void parse_reference(PtxParser *parser, PtxVariable *variable, uint8_t first_byte) {
    const bool generic = lexer_accept(parser->lexer, "generic");
    if (generic)
        lexer_expect(parser->lexer, "(");
    PtxRelocation relocation = {
        .offset = variable->initial->len,
        .symbol = parse_name(parser),
        .first_byte = first_byte,
        .size = (uint8_t)MIN(ptx_type_size(variable->type), 8U - first_byte),
    };
    if (generic)
        lexer_expect(parser->lexer, ")");
    relocation.addend = parse_offset(parser);
    g_array_append_val(variable->relocations, relocation);
    append_element(variable, 0);
}

// initialiser = "{" initialiser {"," initialiser} "}" | reference | number | mask "(" reference ")"
static void parse_initialiser(PtxParser *parser, PtxVariable *variable) {
    PtxLexer *lexer = parser->lexer;
    if (lexer_accept(lexer, "{")) {
        parser_enter(parser);
        do
            parse_initialiser(parser, variable);
        while (lexer_accept(lexer, ","));
        lexer_expect(lexer, "}");
        parser_leave(parser);
    } else if (lexer->kind == TOKEN_NAME) {
        parse_reference(parser, variable, 0);
    } else {
        const PtxOperand number = parse_number(parser);
        if (number.bits != 0 && lexer_accept(lexer, "(")) {
            parse_reference(parser, variable, (uint8_t)(__builtin_ctzll(number.bits) / 8));
            lexer_expect(lexer, ")");
        } else {
            append_element(variable, number_as(number, variable->type));
        }
    }
}

// alignment = [".align" INTEGER]
static uint32_t parse_alignment(PtxParser *parser) {
    if (!lexer_accept(parser->lexer, ".align"))
        return 0;
    const uint32_t alignment = (uint32_t)lexer_expect_integer(parser->lexer, MAX_ALIGNMENT);
    if (alignment & (alignment - 1))
        lexer_fail(parser->lexer, "an alignment must be a power of two");
    return alignment;
}

// attribute = [".attribute" "(" ".managed" ")"]
static bool parse_attribute(PtxParser *parser) {
    if (!lexer_accept(parser->lexer, ".attribute"))
        return false;
    lexer_expect(parser->lexer, "(");
    lexer_expect(parser->lexer, ".managed");
    lexer_expect(parser->lexer, ")");
    return true;
}

// pointee = [".ptr" [space] alignment], which is only a hint to the optimiser
static void parse_pointee(PtxParser *parser) {
    if (!lexer_accept(parser->lexer, ".ptr"))
        return;
    if (parser_space(parser) != PTX_GENERIC)
        lexer_advance(parser->lexer);
    parse_alignment(parser);
}

// dimensions = {"[" [INTEGER] "]"}
static uint64_t parse_dimensions(PtxParser *parser, uint64_t size) {
    PtxLexer *lexer = parser->lexer;
    while (lexer_accept(lexer, "[")) {
        const uint64_t most = MAX_VARIABLE_SIZE / MAX(size, 1);
        size *= lexer_at(lexer, "]") ? 0 : lexer_expect_integer(lexer, most);
        lexer_expect(lexer, "]");
    }
    return size;
}

// variable = space attribute alignment [".v2" | ".v4"] type pointee NAME dimensions
//            ["=" initialiser]
void parse_variable(PtxParser *parser, PtxLinkage linkage, GPtrArray *into) {
    PtxLexer *lexer = parser->lexer;
    PtxVariable *variable = ptx_variable_new();
    g_ptr_array_add(into, variable);
    variable->linkage = linkage;
    variable->ptx_line = lexer->line;
    variable->space = parser_space(parser);
    if (variable->space == PTX_GENERIC)
        lexer_fail(lexer, "expected a state space but found '%.40s'", lexer->text->str);
    lexer_advance(lexer);

    variable->managed = parse_attribute(parser);
    const uint32_t alignment = parse_alignment(parser);
    const uint32_t elements = lexer_accept(lexer, ".v2") ? 2 : lexer_accept(lexer, ".v4") ? 4 : 1;
    variable->type = parse_type(parser);
    const uint32_t element_size = elements * ptx_type_size(variable->type);
    variable->alignment = MAX(alignment, element_size);
    parse_pointee(parser);
    variable->name = parse_name(parser);
    variable->size = parse_dimensions(parser, element_size);
    scopes_bind(parser->scopes, variable->name,
                (PtxOperand){.kind = PTX_OPERAND_VARIABLE, .variable = variable});

    if (lexer_accept(lexer, "="))
        parse_initialiser(parser, variable);
    if (variable->size == 0)
        variable->size = variable->initial->len;
    if (variable->initial->len > variable->size)
        lexer_fail(lexer, "'%.40s' has more values than elements", variable->name);
}
