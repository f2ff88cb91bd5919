// What the parser's files share. There is one function for each rule of the grammar, with the rule
// as its comment.
#pragma once

#include "ptx/lexer.h"
#include "ptx/module.h"
#include "ptx/scope.h"

// Braces may nest this deep, in a function, an operand or an initialiser.
enum { PTX_MAX_NESTING = 64 };

// A name that is not in scope where it is used, and so must be a label further on.
typedef struct {
    const char *name;
    uint32_t label;
    uint32_t line;
} ForwardReference;

typedef struct {
    PtxLexer *lexer;
    PtxModule *module;
    Scopes *scopes;
    uint32_t nesting;

    // Inside a function.
    PtxFunction *function;
    GArray *forward_references;
    GHashTable *locations; // the latest PtxLocation for each file, line and column
    const PtxLocation *location;
    bool is_synthetic;
    bool after_pragma;
    bool in_call; // where brackets hold lists, and not constants
} PtxParser;

PtxModule *ptx_module_new(void);
PtxFunction *ptx_function_new(void);
PtxVariable *ptx_variable_new(void);

// Returns a copy that lives as long as the module.
void *ptx_module_keep(PtxModule *module, const void *node, size_t size);

// Each parser_enter is paired with a parser_leave, even when it fails the parse.
void parser_enter(PtxParser *parser);
void parser_leave(PtxParser *parser);

// The state space that the current token names, or PTX_GENERIC.
PtxSpace parser_space(const PtxParser *parser);

const char *parse_name(PtxParser *parser);
PtxType parse_type(PtxParser *parser);
PtxOperand parse_number(PtxParser *parser);
int64_t parse_offset(PtxParser *parser);
void parse_variable(PtxParser *parser, PtxLinkage linkage, GPtrArray *into);
void parse_function(PtxParser *parser, PtxLinkage linkage);
const PtxOperand *parse_guard(PtxParser *parser);
void parse_instruction(PtxParser *parser, const PtxOperand *guard, const char *opcode);
