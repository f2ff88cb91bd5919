// Expressions as trees. What a name means is left until one is evaluated.
#pragma once

#include "debugger/expr/names.h"
#include "debugger/queries/inspect.h"

typedef enum {
#define OPERATOR(name, text, precedence) OPERATOR_##name,
#include "debugger/expr/operators.def"
#undef OPERATOR
} Operator;

typedef enum {
    NODE_NUMBER,      // `number`
    NODE_NAME,        // `name`
    NODE_TYPE,        // `name`, as it is written; only in a cast or sizeof
    NODE_UNARY,       // `sign` and one operand
    NODE_BINARY,      // `sign` and two
    NODE_CONDITIONAL, // three
    NODE_INDEX,       // two
    NODE_MEMBER,      // one and `name`, after a dot or an arrow
    NODE_CAST,        // a type and an operand
    NODE_SIZEOF,      // either
} NodeKind;

typedef struct Node {
    NodeKind kind;
    Operator sign;
    struct Node *operands[3];
    char *name;
    Value number;
    const char *start; // its text, in the expression's
    int length;

    // What was found last time, since a condition is evaluated again and again.
    const DebugType *type;
    Meaning meaning;
    Expression *definition; // of a macro or a constant
    const Instruction *found_at;
    uint64_t found_in; // a grid's serial
} Node;

// The threads of one block for which a condition can never hold at one instruction.
typedef struct {
    uint64_t grid;
    uint64_t block;
    const Instruction *instruction;
    LaneMask lanes[WARP_SIZE]; // of each warp
} RuledOut;

struct Expression {
    char *text;
    Node *root;
    GPtrArray *nodes;
    RuledOut ruled_out;
};

const char *operator_text(Operator sign);

// In brackets, if an index or a member could not follow it otherwise. The caller frees it.
char *expression_as_operand(const char *text);
