#include "debugger/expr/evaluate.h"

#include "debugger/expr/arithmetic.h"
#include "debugger/expr/format.h"
#include "debugger/expr/names.h"
#include "debugger/expr/unknown_name.h"
#include "debugger/frames/constants.h"

enum { LONGEST_REPEAT = 1 << 30, MOST_EXPANSIONS = 200 };

#define TEXT_OF(node) MIN((node)->length, 60), (node)->start
#define REFUSE(context, ...) (eval_fail(context, INSPECT_ERROR_REFUSED, __VA_ARGS__), value_none())

static Value evaluate_node(EvalContext *context, ExprNode *node);

static Value load_node(EvalContext *context, ExprNode *node) {
    return value_load(context, evaluate_node(context, node));
}

static Value refuse_type(EvalContext *context, const ExprNode *node, Value value,
                         const char *wanted) {
    g_autofree char *type = type_text(value.type);
    return REFUSE(context, "`%.*s` is of type `%s`, and not %s.", TEXT_OF(node), type, wanted);
}

static Value expand(EvalContext *context, const ExprNode *node) {
    const Value value = ++context->expansions <= MOST_EXPANSIONS
                            ? evaluate(context, node->definition)
                            : value_none();
    if (context->expansions <= MOST_EXPANSIONS && !context->error)
        return value;
    g_clear_error(&context->error);
    return REFUSE(context, "`%s` stands for `%.60s`, which the debugger cannot work out.",
                  node->name, node->definition->text);
}

static Value look_up(EvalContext *context, ExprNode *node) {
    g_clear_pointer(&node->definition, expression_free);
    node->resolved = names_find(context, node->name);
    if (node->resolved.value.type)
        return node->resolved.value;
    g_autofree char *definition = constants_find(context, node->name);
    node->definition = definition ? expression_parse(definition, NULL) : NULL;
    if (node->definition)
        return expand(context, node);
    unknown_name_explain(context, node->name);
    return value_none();
}

static Value look_up_cached(EvalContext *context, ExprNode *node) {
    const uint64_t grid = context->frame ? context->warp->block->grid->serial : 0;
    const bool is_as_before = context->frame && context->level == 0 &&
                              node->found_at == context->instruction && node->found_in == grid;
    node->found_at = context->instruction;
    node->found_in = grid;
    if (is_as_before && node->resolved.local)
        return variable_value(context, node->resolved.local, eval_point(context));
    if (is_as_before && node->resolved.is_common)
        return node->resolved.value;
    return is_as_before && node->definition ? expand(context, node) : look_up(context, node);
}

static Value evaluate_name(EvalContext *context, ExprNode *node) {
    const Value value = look_up_cached(context, node);
    const DebugVariable *local = node->resolved.local;
    if (local ? !local->symbol : value.home == VALUE_IN_REGISTER)
        context->may_change |=
            !local || context->frame->caller || !local_is_settled(local, eval_point(context));
    return value;
}

static const DebugType *evaluate_type(EvalContext *context, ExprNode *node) {
    if (!node->type)
        node->type = type_from_text(context, node->name);
    if (!node->type)
        eval_fail(context, INSPECT_ERROR_UNKNOWN, "Device code knows no type `%.60s`.", node->name);
    return node->type ? node->type : &TYPE_INT;
}

// `source` is the subexpression that gave the pointer, for error messages.
static Value dereference(EvalContext *context, Value pointer, const ExprNode *source) {
    if (type_kind(pointer.type) != DEBUG_POINTER)
        return refuse_type(context, source, pointer, "a pointer or an array");
    const DebugType *target = debug_type_plain(pointer.type)->target;
    if (type_kind(target) == DEBUG_VOID)
        return REFUSE(context, "`%.*s` points to void. Cast it first, as in `(int *)%.*s`.",
                      TEXT_OF(source), TEXT_OF(source));
    if (pointer.problem && !context->wants_types_only && !context->error) {
        g_autofree char *why = format_cell(context, pointer, 0);
        eval_fail(context, INSPECT_ERROR_UNSET, "`%.*s` leads nowhere, as it is %s.",
                  TEXT_OF(source), why);
    }
    return value_in_memory(target, (uint64_t)pointer.bits);
}

static Value take_address(EvalContext *context, const ExprNode *operand, Value value) {
    if (value.home == VALUE_IN_REGISTER)
        return REFUSE(context, "`%.*s` is in a register, and has no address.", TEXT_OF(operand));
    if (value.home == VALUE_COMPUTED || value.bit_count > 0)
        return REFUSE(context, "`%.*s` has no address.", TEXT_OF(operand));
    return (Value){type_pointer_to(value.type), .problem = value.problem, .bits = value.address};
}

static Value evaluate_unary(EvalContext *context, ExprNode *node) {
    ExprNode *operand = node->operands[0];
    if (node->op == OPERATOR_AMPERSAND)
        return take_address(context, operand, evaluate_node(context, operand));
    const Value value = load_node(context, operand);
    return node->op == OPERATOR_STAR ? dereference(context, value, operand)
                                     : arithmetic_unary(context, node->op, value);
}

static Value evaluate_truth(EvalContext *context, ExprNode *node) {
    const Value value = load_node(context, node);
    return type_is_scalar(value.type) ? arithmetic_convert(context, value, &TYPE_BOOL)
                                      : refuse_type(context, node, value, "true or false");
}

static Value evaluate_logical(EvalContext *context, ExprNode *node) {
    const Value left = evaluate_truth(context, node->operands[0]);
    if (left.bits == (node->op == OPERATOR_OR))
        return left;
    Value right = evaluate_truth(context, node->operands[1]);
    right.problem = MAX(left.problem, right.problem);
    return right;
}

static Value evaluate_repeat(EvalContext *context, ExprNode *node) {
    Value first = evaluate_node(context, node->operands[0]);
    const Value count = load_node(context, node->operands[1]);
    if (first.home != VALUE_IN_MEMORY || first.bit_count > 0 || first.type->size == 0)
        return REFUSE(context, "What comes before @ must be in memory, as in `*p@10`.");
    if (context->wants_types_only && type_is_integer(count.type) && count.bits == 0)
        return value_in_memory(type_array_of(first.type, 0), 0);
    if (!type_is_integer(count.type) || count.problem || value_integer(count) < 1 ||
        value_integer(count) > LONGEST_REPEAT || first.type->size > LONGEST_REPEAT)
        return REFUSE(context, "What comes after @ must be a whole number from 1 to %d.",
                      LONGEST_REPEAT);
    first.type = type_array_of(first.type, (uint64_t)count.bits);
    return first;
}

static Value evaluate_binary(EvalContext *context, ExprNode *node) {
    if (node->op == OPERATOR_AND || node->op == OPERATOR_OR)
        return evaluate_logical(context, node);
    if (node->op == OPERATOR_REPEAT)
        return evaluate_repeat(context, node);
    const Value left = load_node(context, node->operands[0]);
    if (node->op == OPERATOR_COMMA)
        return evaluate_node(context, node->operands[1]);
    return arithmetic_binary(context, node->op, left, load_node(context, node->operands[1]));
}

static const DebugType *type_of_node(EvalContext *context, ExprNode *node) {
    const bool wanted_types_only = context->wants_types_only;
    context->wants_types_only = true;
    const DebugType *type = evaluate_node(context, node).type;
    context->wants_types_only = wanted_types_only;
    return type;
}

static Value evaluate_conditional(EvalContext *context, ExprNode *node) {
    const Value test = evaluate_truth(context, node->operands[0]);
    const DebugType *other = type_of_node(context, node->operands[test.bits ? 2 : 1]);
    Value chosen = evaluate_node(context, node->operands[test.bits ? 1 : 2]);
    if (type_is_number(chosen.type) && type_is_number(other) &&
        (type_kind(chosen.type) != type_kind(other) || other->size != chosen.type->size ||
         debug_type_plain(other)->is_signed != debug_type_plain(chosen.type)->is_signed))
        chosen = arithmetic_convert(context, value_load(context, chosen),
                                    arithmetic_common_type(chosen.type, other));
    chosen.problem = MAX(chosen.problem, test.problem);
    return chosen;
}

// Host code may call an allocation `rows[1]` or `matrix.data`, of which the device knows nothing.
static bool names_allocation(EvalContext *context, const ExprNode *node, Value *value) {
    if (!g_error_matches(context->error, INSPECT_ERROR, INSPECT_ERROR_UNKNOWN))
        return false;
    g_autofree char *text = g_strndup(node->start, (gsize)node->length);
    if (!names_find_allocation(context, text, value))
        return false;
    g_clear_error(&context->error);
    return true;
}

static Value evaluate_index(EvalContext *context, ExprNode *node) {
    Value base = load_node(context, node->operands[0]);
    if (names_allocation(context, node, &base))
        return base;
    const Value index = load_node(context, node->operands[1]);
    const bool is_reversed = type_kind(index.type) == DEBUG_POINTER;
    if (type_kind(base.type) != DEBUG_POINTER && !is_reversed)
        return dereference(context, base, node->operands[0]);
    if (!type_is_integer(is_reversed ? base.type : index.type))
        return refuse_type(context, node->operands[1], index, "a whole number");
    return dereference(context, arithmetic_binary(context, OPERATOR_PLUS, base, index),
                       node->operands[index.problem > base.problem]);
}

// As in gdb, the dot and the arrow do the same.
static Value evaluate_member(EvalContext *context, ExprNode *node) {
    ExprNode *operand = node->operands[0];
    Value whole = load_node(context, operand);
    if (names_allocation(context, node, &whole))
        return whole;
    if (type_kind(whole.type) == DEBUG_POINTER)
        whole = dereference(context, whole, operand);
    if (type_kind(whole.type) != DEBUG_STRUCT)
        return refuse_type(context, operand, whole, "a struct");
    Value member;
    if (value_find_member(context, whole, node->name, &member))
        return member;
    g_autofree char *type = type_bare_text(whole.type);
    return REFUSE(context, "`%s` has no member `%.60s`.", type, node->name);
}

// As in gdb, what is in memory can be seen as a struct or an array.
static Value evaluate_cast(EvalContext *context, ExprNode *node) {
    const DebugType *type = evaluate_type(context, node->operands[0]);
    Value value = evaluate_node(context, node->operands[1]);
    if (type_is_scalar(type) || type->size == 0 || value.home != VALUE_IN_MEMORY)
        return arithmetic_convert(context, value_load(context, value), type);
    return (Value){type, VALUE_IN_MEMORY, value.problem, .address = value.address};
}

static Value evaluate_sizeof(EvalContext *context, ExprNode *operand) {
    const DebugType *type = type_of_node(context, operand);
    const DebugType *named = context->error && operand->kind == NODE_NAME
                                 ? type_from_text(context, operand->name)
                                 : NULL;
    if (named)
        g_clear_error(&context->error);
    return value_of_integer(&TYPE_UNSIGNED_LONG, (named ? named : type)->size);
}

static Value evaluate_node(EvalContext *context, ExprNode *node) {
    if (context->error)
        return value_none();
    switch (node->kind) {
    case NODE_NUMBER:
        return node->number;
    case NODE_NAME:
        return evaluate_name(context, node);
    case NODE_TYPE:
        return (Value){.type = evaluate_type(context, node)};
    case NODE_UNARY:
        return evaluate_unary(context, node);
    case NODE_BINARY:
        return evaluate_binary(context, node);
    case NODE_CONDITIONAL:
        return evaluate_conditional(context, node);
    case NODE_INDEX:
        return evaluate_index(context, node);
    case NODE_MEMBER:
        return evaluate_member(context, node);
    case NODE_CAST:
        return evaluate_cast(context, node);
    case NODE_SIZEOF:
        return evaluate_sizeof(context, node->operands[0]);
    }
    return value_none();
}

Value evaluate(EvalContext *context, Expression *expression) {
    const Value value = evaluate_node(context, expression->root);
    return context->error ? value_none() : value;
}

Value evaluate_text(EvalContext *context, const char *text) {
    g_autoptr(Expression) expression =
        context->error ? NULL : expression_parse(text, &context->error);
    return expression ? evaluate(context, expression) : value_none();
}
