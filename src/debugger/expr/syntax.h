// The syntax tree of an expression. Names are resolved only when it is evaluated.
#pragma once

#include "debugger/expr/expression.h"
#include "debugger/expr/names.h"

typedef enum {
#define OPERATOR(name, text, precedence) OPERATOR_##name,
#include "debugger/expr/operators.def"
#undef OPERATOR
} Operator;

typedef enum {
    NODE_NUMBER,      // `number`
    NODE_NAME,        // `name`
    NODE_TYPE,        // `name`, as it is written; only in a cast or sizeof
    NODE_UNARY,       // `op` and one operand
    NODE_BINARY,      // `op` and two
    NODE_CONDITIONAL, // three
    NODE_INDEX,       // two
    NODE_MEMBER,      // one and `name`, after a dot or an arrow
    NODE_CAST,        // a type and an operand
    NODE_SIZEOF,      // either
} ExprNodeKind;

typedef struct ExprNode {
    ExprNodeKind kind;
    Operator op;
    struct ExprNode *operands[3];
    char *name;
    Value number;
    const char *start; // its text, in the expression's
    int length;

    // Cached from the last evaluation, since a breakpoint's condition is evaluated many times.
    const DebugType *type;
    ResolvedName resolved;
    Expression *definition; // of a macro or a constant
    const Instruction *found_at;
    uint64_t found_in; // a grid's serial
} ExprNode;

// The threads of one block for which a condition can never hold at one instruction.
typedef struct {
    uint64_t grid;
    uint64_t block;
    const Instruction *instruction;
    LaneMask lanes[WARP_SIZE]; // of each warp
} RuledOut;

struct Expression {
    char *text;
    ExprNode *root;
    GPtrArray *nodes;
    RuledOut ruled_out;
};

const char *operator_text(Operator op);

// In brackets, if an index or a member could not follow it otherwise. The caller frees it.
char *expression_as_operand(const char *text);
