#include "debugger/expr/arithmetic.h"

static bool is_pointer(Value value) {
    return type_kind(value.type) == DEBUG_POINTER;
}

static bool is_real(Value value) {
    return type_kind(value.type) == DEBUG_REAL;
}

static Value with_problem(Value value, ValueProblem problem) {
    value.problem = problem;
    return value;
}

Value arithmetic_convert(EvalContext *context, Value value, const DebugType *type) {
    if (value.type == type)
        return value;
    const bool mixes = is_real(value) ? type_kind(type) == DEBUG_POINTER
                                      : is_pointer(value) && type_kind(type) == DEBUG_REAL;
    if (mixes || !type_is_scalar(value.type) || !type_is_scalar(type)) {
        g_autofree char *from = type_text(value.type);
        g_autofree char *to = type_text(type);
        eval_fail(context, INSPECT_ERROR_REFUSED, "A `%s` cannot be cast to `%s`.", from, to);
        return value_none();
    }
    return with_problem(is_real(value) ? value_of_real(type, value_real(value))
                                       : value_of_integer(type, value_integer(value)),
                        value.problem);
}

// C's integer promotions. Half-precision numbers are promoted to float.
static const DebugType *promoted(const DebugType *type) {
    const DebugType *plain = debug_type_plain(type);
    if (plain->kind == DEBUG_REAL)
        return plain->size < TYPE_DOUBLE.size ? &TYPE_FLOAT : &TYPE_DOUBLE;
    if (plain->size < TYPE_INT.size || (plain->kind == DEBUG_ENUM && plain->size == TYPE_INT.size))
        return &TYPE_INT;
    return plain;
}

const DebugType *arithmetic_common_type(const DebugType *left, const DebugType *right) {
    left = promoted(left);
    right = promoted(right);
    if ((left->kind == DEBUG_REAL) != (right->kind == DEBUG_REAL))
        return left->kind == DEBUG_REAL ? left : right;
    if (left->size != right->size)
        return left->size > right->size ? left : right;
    return left->is_signed ? right : left;
}

static Value refuse(EvalContext *context, Operator op, const Value *left, const Value *right) {
    g_autofree char *first = type_text(left->type);
    g_autofree char *second = right ? type_text(right->type) : NULL;
    eval_fail(context, INSPECT_ERROR_REFUSED, "`%s` does not work on `%s%s%s`.", operator_text(op),
              first, right ? "` and `" : "", right ? second : "");
    return value_none();
}

Value arithmetic_unary(EvalContext *context, Operator op, Value operand) {
    if (op == OPERATOR_NOT && type_is_scalar(operand.type))
        return with_problem(value_of_integer(&TYPE_BOOL, !value_is_true(operand)), operand.problem);
    if (!(op == OPERATOR_TILDE ? type_is_integer : type_is_number)(operand.type))
        return refuse(context, op, &operand, NULL);
    const Value value = arithmetic_convert(context, operand, promoted(operand.type));
    if (op == OPERATOR_PLUS)
        return value;
    return with_problem(
        is_real(value)
            ? value_of_real(value.type, -value_real(value))
            : value_of_integer(value.type, (Int128)(~value.bits + (op == OPERATOR_MINUS))),
        value.problem);
}

static bool compares(Operator op) {
    return op == OPERATOR_EQUAL || op == OPERATOR_UNEQUAL ||
           (op >= OPERATOR_AT_MOST && op <= OPERATOR_GREATER);
}

// A NaN is neither less, equal nor greater.
static Value compared(Operator op, bool is_less, bool is_equal, bool is_greater) {
    const bool holds[] = {
        [OPERATOR_EQUAL] = is_equal,
        [OPERATOR_UNEQUAL] = !is_equal,
        [OPERATOR_AT_MOST] = is_less || is_equal,
        [OPERATOR_AT_LEAST] = is_greater || is_equal,
        [OPERATOR_LESS] = is_less,
        [OPERATOR_GREATER] = is_greater,
    };
    return (Value){&TYPE_BOOL, .bits = holds[op]};
}

// A double has room for an exact enough result that rounding it to a float rounds only once.
static Value on_reals(EvalContext *context, Operator op, Value left, Value right) {
    const double a = value_real(left);
    const double b = value_real(right);
    switch (op) {
    case OPERATOR_PLUS:
        return value_of_real(left.type, a + b);
    case OPERATOR_MINUS:
        return value_of_real(left.type, a - b);
    case OPERATOR_STAR:
        return value_of_real(left.type, a * b);
    case OPERATOR_DIVIDE:
        return value_of_real(left.type, a / b);
    default:
        return compares(op) ? compared(op, a<b, a == b, a> b) : refuse(context, op, &left, &right);
    }
}

static Uint128 divide(EvalContext *context, Operator op, Value left, Value right) {
    const Int128 a = value_integer(left);
    const Int128 b = value_integer(right);
    if (b == 0 && !right.problem && !context->wants_types_only)
        eval_fail(context, INSPECT_ERROR_REFUSED, "The expression divides by zero.");
    if (b == 0)
        return 0;
    if (!debug_type_plain(left.type)->is_signed)
        return op == OPERATOR_DIVIDE ? (Uint128)a / (Uint128)b : (Uint128)a % (Uint128)b;
    if (b == -1)
        return op == OPERATOR_DIVIDE ? -(Uint128)a : 0;
    return (Uint128)(op == OPERATOR_DIVIDE ? a / b : a % b);
}

static Value on_integers(EvalContext *context, Operator op, Value left, Value right) {
    const Uint128 a = left.bits;
    const Uint128 b = right.bits;
    Uint128 result = 0;
    switch (op) {
    case OPERATOR_PLUS:
        result = a + b;
        break;
    case OPERATOR_MINUS:
        result = a - b;
        break;
    case OPERATOR_STAR:
        result = a * b;
        break;
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER:
        result = divide(context, op, left, right);
        break;
    case OPERATOR_AMPERSAND:
        result = a & b;
        break;
    case OPERATOR_BAR:
        result = a | b;
        break;
    case OPERATOR_CARET:
        result = a ^ b;
        break;
    default: {
        const bool is_less = debug_type_plain(left.type)->is_signed
                                 ? value_integer(left) < value_integer(right)
                                 : a < b;
        return compared(op, is_less, a == b, !is_less && a != b);
    }
    }
    return value_of_integer(left.type, (Int128)result);
}

// Too far a shift leaves nothing but the sign, as on a GPU.
static Value shift(EvalContext *context, Operator op, Value left, Value right) {
    left = arithmetic_convert(context, left, promoted(left.type));
    const unsigned distance = (unsigned)MIN((Uint128)value_integer(right), 8 * sizeof(Uint128) - 1);
    if (op == OPERATOR_LEFT)
        return value_of_integer(left.type, (Int128)(left.bits << distance));
    return value_of_integer(left.type, debug_type_plain(left.type)->is_signed
                                           ? value_integer(left) >> distance
                                           : (Int128)(left.bits >> distance));
}

// As in gdb, a pointer to void steps by bytes.
static Value on_pointers(EvalContext *context, Operator op, Value left, Value right) {
    const Value *pointer = is_pointer(left) ? &left : &right;
    const Value *other = is_pointer(left) ? &right : &left;
    const uint64_t size = MAX(debug_type_plain(pointer->type)->target->size, 1);
    const uint64_t a = (uint64_t)value_integer(left);
    const uint64_t b = (uint64_t)value_integer(right);
    if (compares(op) && !is_real(*other))
        return compared(op, a<b, a == b, a> b);
    if (op == OPERATOR_MINUS && is_pointer(*other))
        return value_of_integer(&TYPE_LONG, (Int128)(int64_t)(a - b) / size);
    if (op == OPERATOR_MINUS && pointer == &left && type_is_integer(right.type))
        return value_of_integer(left.type, a - b * size);
    if (op == OPERATOR_PLUS && type_is_integer(other->type))
        return value_of_integer(pointer->type, pointer == &left ? a + b * size : a * size + b);
    return refuse(context, op, &left, &right);
}

static Value operate(EvalContext *context, Operator op, Value left, Value right) {
    if (!type_is_scalar(left.type) || !type_is_scalar(right.type))
        return refuse(context, op, &left, &right);
    if (is_pointer(left) || is_pointer(right))
        return on_pointers(context, op, left, right);
    if (op == OPERATOR_LEFT || op == OPERATOR_RIGHT)
        return is_real(left) || is_real(right) ? refuse(context, op, &left, &right)
                                               : shift(context, op, left, right);
    const DebugType *type = arithmetic_common_type(left.type, right.type);
    return (type->kind == DEBUG_REAL ? on_reals : on_integers)(
        context, op, arithmetic_convert(context, left, type),
        arithmetic_convert(context, right, type));
}

Value arithmetic_binary(EvalContext *context, Operator op, Value left, Value right) {
    return with_problem(operate(context, op, left, right), MAX(left.problem, right.problem));
}
