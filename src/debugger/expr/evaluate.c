#include "debugger/expr/evaluate.h"

#include "debugger/expr/arithmetic.h"
#include "debugger/expr/format.h"
#include "debugger/expr/names.h"
#include "debugger/expr/unknown_name.h"
#include "debugger/frames/constants.h"

enum { LONGEST_REPEAT = 1 << 30, MOST_EXPANSIONS = 200 };

#define TEXT_OF(node) MIN((node)->length, 60), (node)->start
#define REFUSE(viewpoint, ...) \
    (viewpoint_fail(viewpoint, INSPECT_ERROR_REFUSED, __VA_ARGS__), value_none())

static Value evaluate_node(Viewpoint *viewpoint, Node *node);

static Value load_node(Viewpoint *viewpoint, Node *node) {
    return value_load(viewpoint, evaluate_node(viewpoint, node));
}

static Value refuse_type(Viewpoint *viewpoint, const Node *node, Value value, const char *wanted) {
    g_autofree char *type = type_text(value.type);
    return REFUSE(viewpoint, "`%.*s` is of type `%s`, and not %s.", TEXT_OF(node), type, wanted);
}

static Value expand(Viewpoint *viewpoint, const Node *node) {
    const Value value = ++viewpoint->expansions <= MOST_EXPANSIONS
                            ? evaluate(viewpoint, node->definition)
                            : value_none();
    if (viewpoint->expansions <= MOST_EXPANSIONS && !viewpoint->error)
        return value;
    g_clear_error(&viewpoint->error);
    return REFUSE(viewpoint, "`%s` stands for `%.60s`, which the debugger cannot work out.",
                  node->name, node->definition->text);
}

static Value look_up(Viewpoint *viewpoint, Node *node) {
    g_clear_pointer(&node->definition, expression_free);
    node->meaning = names_find(viewpoint, node->name);
    if (node->meaning.value.type)
        return node->meaning.value;
    g_autofree char *definition = constants_find(viewpoint, node->name);
    node->definition = definition ? expression_parse(definition, NULL) : NULL;
    if (node->definition)
        return expand(viewpoint, node);
    absence_explain(viewpoint, node->name);
    return value_none();
}

static Value recall(Viewpoint *viewpoint, Node *node) {
    const uint64_t grid = viewpoint->frame ? viewpoint->warp->block->grid->serial : 0;
    const bool is_as_before = viewpoint->frame && viewpoint->level == 0 &&
                              node->found_at == viewpoint->instruction && node->found_in == grid;
    node->found_at = viewpoint->instruction;
    node->found_in = grid;
    if (is_as_before && node->meaning.local)
        return variable_value(viewpoint, node->meaning.local, viewpoint_walker(viewpoint));
    if (is_as_before && node->meaning.is_common)
        return node->meaning.value;
    return is_as_before && node->definition ? expand(viewpoint, node) : look_up(viewpoint, node);
}

static Value evaluate_name(Viewpoint *viewpoint, Node *node) {
    const Value value = recall(viewpoint, node);
    const DebugVariable *local = node->meaning.local;
    if (local ? !local->symbol : value.home == VALUE_IN_REGISTER)
        viewpoint->may_change |= !local || viewpoint->frame->caller ||
                                 !local_is_settled(local, viewpoint_walker(viewpoint));
    return value;
}

static const DebugType *evaluate_type(Viewpoint *viewpoint, Node *node) {
    if (!node->type)
        node->type = type_from_text(viewpoint, node->name);
    if (!node->type)
        viewpoint_fail(viewpoint, INSPECT_ERROR_UNKNOWN, "Device code knows no type `%.60s`.",
                       node->name);
    return node->type ? node->type : &TYPE_INT;
}

// `culprit` is what the pointer has come from.
static Value follow(Viewpoint *viewpoint, Value pointer, const Node *culprit) {
    if (type_kind(pointer.type) != DEBUG_POINTER)
        return refuse_type(viewpoint, culprit, pointer, "a pointer or an array");
    const DebugType *target = debug_type_plain(pointer.type)->target;
    if (type_kind(target) == DEBUG_VOID)
        return REFUSE(viewpoint, "`%.*s` points to void. Cast it first, as in `(int *)%.*s`.",
                      TEXT_OF(culprit), TEXT_OF(culprit));
    if (pointer.doubt && !viewpoint->wants_types_only && !viewpoint->error) {
        g_autofree char *why = format_cell(viewpoint, pointer, 0);
        viewpoint_fail(viewpoint, INSPECT_ERROR_UNSET, "`%.*s` leads nowhere, as it is %s.",
                       TEXT_OF(culprit), why);
    }
    return value_in_memory(target, (uint64_t)pointer.bits);
}

static Value take_address(Viewpoint *viewpoint, const Node *operand, Value value) {
    if (value.home == VALUE_IN_REGISTER)
        return REFUSE(viewpoint, "`%.*s` is in a register, and has no address.", TEXT_OF(operand));
    if (value.home == VALUE_COMPUTED || value.bit_count > 0)
        return REFUSE(viewpoint, "`%.*s` has no address.", TEXT_OF(operand));
    return (Value){type_pointer_to(value.type), .doubt = value.doubt, .bits = value.address};
}

static Value evaluate_unary(Viewpoint *viewpoint, Node *node) {
    Node *operand = node->operands[0];
    if (node->sign == OPERATOR_AMPERSAND)
        return take_address(viewpoint, operand, evaluate_node(viewpoint, operand));
    const Value value = load_node(viewpoint, operand);
    return node->sign == OPERATOR_STAR ? follow(viewpoint, value, operand)
                                       : arithmetic_unary(viewpoint, node->sign, value);
}

static Value evaluate_truth(Viewpoint *viewpoint, Node *node) {
    const Value value = load_node(viewpoint, node);
    return type_is_scalar(value.type) ? arithmetic_convert(viewpoint, value, &TYPE_BOOL)
                                      : refuse_type(viewpoint, node, value, "true or false");
}

static Value evaluate_logical(Viewpoint *viewpoint, Node *node) {
    const Value left = evaluate_truth(viewpoint, node->operands[0]);
    if (left.bits == (node->sign == OPERATOR_OR))
        return left;
    Value right = evaluate_truth(viewpoint, node->operands[1]);
    right.doubt = MAX(left.doubt, right.doubt);
    return right;
}

static Value evaluate_repeat(Viewpoint *viewpoint, Node *node) {
    Value first = evaluate_node(viewpoint, node->operands[0]);
    const Value count = load_node(viewpoint, node->operands[1]);
    if (first.home != VALUE_IN_MEMORY || first.bit_count > 0 || first.type->size == 0)
        return REFUSE(viewpoint, "What comes before @ must be in memory, as in `*p@10`.");
    if (viewpoint->wants_types_only && type_is_whole(count.type) && count.bits == 0)
        return value_in_memory(type_array_of(first.type, 0), 0);
    if (!type_is_whole(count.type) || count.doubt || value_whole(count) < 1 ||
        value_whole(count) > LONGEST_REPEAT || first.type->size > LONGEST_REPEAT)
        return REFUSE(viewpoint, "What comes after @ must be a whole number from 1 to %d.",
                      LONGEST_REPEAT);
    first.type = type_array_of(first.type, (uint64_t)count.bits);
    return first;
}

static Value evaluate_binary(Viewpoint *viewpoint, Node *node) {
    if (node->sign == OPERATOR_AND || node->sign == OPERATOR_OR)
        return evaluate_logical(viewpoint, node);
    if (node->sign == OPERATOR_REPEAT)
        return evaluate_repeat(viewpoint, node);
    const Value left = load_node(viewpoint, node->operands[0]);
    if (node->sign == OPERATOR_COMMA)
        return evaluate_node(viewpoint, node->operands[1]);
    return arithmetic_binary(viewpoint, node->sign, left, load_node(viewpoint, node->operands[1]));
}

static const DebugType *type_of_node(Viewpoint *viewpoint, Node *node) {
    const bool wanted_types_only = viewpoint->wants_types_only;
    viewpoint->wants_types_only = true;
    const DebugType *type = evaluate_node(viewpoint, node).type;
    viewpoint->wants_types_only = wanted_types_only;
    return type;
}

static Value evaluate_conditional(Viewpoint *viewpoint, Node *node) {
    const Value test = evaluate_truth(viewpoint, node->operands[0]);
    const DebugType *other = type_of_node(viewpoint, node->operands[test.bits ? 2 : 1]);
    Value chosen = evaluate_node(viewpoint, node->operands[test.bits ? 1 : 2]);
    if (type_is_number(chosen.type) && type_is_number(other) &&
        (type_kind(chosen.type) != type_kind(other) || other->size != chosen.type->size ||
         debug_type_plain(other)->is_signed != debug_type_plain(chosen.type)->is_signed))
        chosen = arithmetic_convert(viewpoint, value_load(viewpoint, chosen),
                                    arithmetic_common_type(chosen.type, other));
    chosen.doubt = MAX(chosen.doubt, test.doubt);
    return chosen;
}

// Host code may call an allocation `rows[1]` or `matrix.data`, of which the device knows nothing.
static bool names_allocation(Viewpoint *viewpoint, const Node *node, Value *value) {
    if (!g_error_matches(viewpoint->error, INSPECT_ERROR, INSPECT_ERROR_UNKNOWN))
        return false;
    g_autofree char *text = g_strndup(node->start, (gsize)node->length);
    if (!names_find_allocation(viewpoint, text, value))
        return false;
    g_clear_error(&viewpoint->error);
    return true;
}

static Value evaluate_index(Viewpoint *viewpoint, Node *node) {
    Value base = load_node(viewpoint, node->operands[0]);
    if (names_allocation(viewpoint, node, &base))
        return base;
    const Value index = load_node(viewpoint, node->operands[1]);
    const bool is_turned_round = type_kind(index.type) == DEBUG_POINTER;
    if (type_kind(base.type) != DEBUG_POINTER && !is_turned_round)
        return follow(viewpoint, base, node->operands[0]);
    if (!type_is_whole(is_turned_round ? base.type : index.type))
        return refuse_type(viewpoint, node->operands[1], index, "a whole number");
    return follow(viewpoint, arithmetic_binary(viewpoint, OPERATOR_PLUS, base, index),
                  node->operands[index.doubt > base.doubt]);
}

// As in gdb, the dot and the arrow do the same.
static Value evaluate_member(Viewpoint *viewpoint, Node *node) {
    Node *operand = node->operands[0];
    Value whole = load_node(viewpoint, operand);
    if (names_allocation(viewpoint, node, &whole))
        return whole;
    if (type_kind(whole.type) == DEBUG_POINTER)
        whole = follow(viewpoint, whole, operand);
    if (type_kind(whole.type) != DEBUG_STRUCT)
        return refuse_type(viewpoint, operand, whole, "a struct");
    Value member;
    if (value_find_member(viewpoint, whole, node->name, &member))
        return member;
    g_autofree char *type = type_bare_text(whole.type);
    return REFUSE(viewpoint, "`%s` has no member `%.60s`.", type, node->name);
}

// As in gdb, what is in memory can be seen as a struct or an array.
static Value evaluate_cast(Viewpoint *viewpoint, Node *node) {
    const DebugType *type = evaluate_type(viewpoint, node->operands[0]);
    Value value = evaluate_node(viewpoint, node->operands[1]);
    if (type_is_scalar(type) || type->size == 0 || value.home != VALUE_IN_MEMORY)
        return arithmetic_convert(viewpoint, value_load(viewpoint, value), type);
    return (Value){type, VALUE_IN_MEMORY, value.doubt, .address = value.address};
}

static Value evaluate_sizeof(Viewpoint *viewpoint, Node *operand) {
    const DebugType *type = type_of_node(viewpoint, operand);
    const DebugType *named = viewpoint->error && operand->kind == NODE_NAME
                                 ? type_from_text(viewpoint, operand->name)
                                 : NULL;
    if (named)
        g_clear_error(&viewpoint->error);
    return value_of_whole(&TYPE_UNSIGNED_LONG, (named ? named : type)->size);
}

static Value evaluate_node(Viewpoint *viewpoint, Node *node) {
    if (viewpoint->error)
        return value_none();
    switch (node->kind) {
    case NODE_NUMBER:
        return node->number;
    case NODE_NAME:
        return evaluate_name(viewpoint, node);
    case NODE_TYPE:
        return (Value){.type = evaluate_type(viewpoint, node)};
    case NODE_UNARY:
        return evaluate_unary(viewpoint, node);
    case NODE_BINARY:
        return evaluate_binary(viewpoint, node);
    case NODE_CONDITIONAL:
        return evaluate_conditional(viewpoint, node);
    case NODE_INDEX:
        return evaluate_index(viewpoint, node);
    case NODE_MEMBER:
        return evaluate_member(viewpoint, node);
    case NODE_CAST:
        return evaluate_cast(viewpoint, node);
    case NODE_SIZEOF:
        return evaluate_sizeof(viewpoint, node->operands[0]);
    }
    return value_none();
}

Value evaluate(Viewpoint *viewpoint, Expression *expression) {
    const Value value = evaluate_node(viewpoint, expression->root);
    return viewpoint->error ? value_none() : value;
}

Value evaluate_text(Viewpoint *viewpoint, const char *text) {
    g_autoptr(Expression) expression =
        viewpoint->error ? NULL : expression_parse(text, &viewpoint->error);
    return expression ? evaluate(viewpoint, expression) : value_none();
}
