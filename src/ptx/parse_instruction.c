// The rules for instructions and their operands.
#include "ptx/parser.h"

#include <string.h>

static PtxOperand parse_operand(PtxParser *parser);

static PtxOperand forward_reference(PtxParser *parser, const char *name, uint32_t line) {
    GArray *labels = parser->function->labels;
    const ForwardReference reference = {name, labels->len, line};
    g_array_append_val(parser->forward_references, reference);
    g_array_set_size(labels, labels->len + 1);
    g_ptr_array_add(parser->function->label_names, (char *)name);
    return (PtxOperand){.kind = PTX_OPERAND_LABEL, .index = reference.label};
}

// named = "_" | NAME
static PtxOperand parse_named(PtxParser *parser) {
    PtxLexer *lexer = parser->lexer;
    PtxOperand operand;
    if (lexer->kind == TOKEN_NAME && scopes_find(parser->scopes, lexer->text->str, &operand)) {
        lexer_advance(lexer);
        return operand;
    }
    if (lexer_accept(lexer, "_"))
        return (PtxOperand){.kind = PTX_OPERAND_SINK};
    const uint32_t line = lexer->line;
    const char *name = parse_name(parser);
    if (ptx_is_special_register(name))
        return (PtxOperand){.kind = PTX_OPERAND_SPECIAL, .name = name};
    if (strchr(name, '.'))
        lexer_unsupported(lexer, "a part of a register as an operand");
    return forward_reference(parser, name, line);
}

// value = (["!"] named | number) offset
static PtxOperand parse_value(PtxParser *parser) {
    const bool negated = lexer_accept(parser->lexer, "!");
    const bool is_named = parser->lexer->kind == TOKEN_NAME && !lexer_at(parser->lexer, "WARP_SZ");
    PtxOperand value = is_named ? parse_named(parser) : parse_number(parser);
    value.negated = negated;
    value.offset = parse_offset(parser);
    return value;
}

// items = [operand {"," operand}] closer
static PtxOperand parse_items(PtxParser *parser, PtxOperandKind kind, const char *closer) {
    PtxLexer *lexer = parser->lexer;
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(PtxOperand));
    parser_enter(parser);
    if (!lexer_at(lexer, closer)) {
        do {
            const PtxOperand item = parse_operand(parser);
            g_array_append_val(items, item);
        } while (lexer_accept(lexer, ","));
    }
    parser_leave(parser);
    if (items->len > UINT16_MAX || (items->len == 0 && kind == PTX_OPERAND_ADDRESS))
        lexer_fail(lexer, "a list cannot have %u items", items->len);
    lexer_expect(lexer, closer);
    return (PtxOperand){
        .kind = kind,
        .item_count = (uint16_t)items->len,
        .items = ptx_module_keep(parser->module, items->data, items->len * sizeof(PtxOperand)),
    };
}

// term = "[" items "]" | "{" items "}" | "(" items ")" | value
static PtxOperand parse_term(PtxParser *parser) {
    if (lexer_accept(parser->lexer, "["))
        return parse_items(parser, PTX_OPERAND_ADDRESS, "]");
    if (lexer_accept(parser->lexer, "{"))
        return parse_items(parser, PTX_OPERAND_LIST, "}");
    if (parser->in_call && lexer_accept(parser->lexer, "("))
        return parse_items(parser, PTX_OPERAND_LIST, ")");
    return parse_value(parser);
}

// operand = term ["|" value]
static PtxOperand parse_operand(PtxParser *parser) {
    const PtxOperand first = parse_term(parser);
    if (!lexer_accept(parser->lexer, "|"))
        return first;
    const PtxOperand pair[] = {first, parse_value(parser)};
    return (PtxOperand){
        .kind = PTX_OPERAND_PAIR,
        .item_count = 2,
        .items = ptx_module_keep(parser->module, pair, sizeof pair),
    };
}

// guard = ["@" value]
const PtxOperand *parse_guard(PtxParser *parser) {
    if (!lexer_accept(parser->lexer, "@"))
        return NULL;
    const PtxOperand guard = parse_value(parser);
    return ptx_module_keep(parser->module, &guard, sizeof guard);
}

// instruction = guard OPCODE items ";"
void parse_instruction(PtxParser *parser, const PtxOperand *guard, const char *opcode) {
    const uint32_t ptx_line = parser->lexer->line;
    parser->in_call = g_str_has_prefix(opcode, "call");
    const PtxOperand operands = parse_items(parser, PTX_OPERAND_LIST, ";");
    const PtxInstruction instruction = {
        .opcode = opcode,
        .guard = guard,
        .operands = operands.items,
        .operand_count = operands.item_count,
        .is_synthetic = parser->is_synthetic,
        .follows_pragma = parser->after_pragma,
        .ptx_line = ptx_line,
        .location = parser->location,
    };
    parser->after_pragma = false;
    g_array_append_val(parser->function->instructions, instruction);
}
