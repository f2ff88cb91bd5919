#include "debugger/expr/arithmetic.h"

static bool is_pointer(Value value) {
    return type_kind(value.type) == DEBUG_POINTER;
}

static bool is_real(Value value) {
    return type_kind(value.type) == DEBUG_REAL;
}

static Value with_doubt(Value value, Doubt doubt) {
    value.doubt = doubt;
    return value;
}

Value arithmetic_convert(Viewpoint *viewpoint, Value value, const DebugType *type) {
    if (value.type == type)
        return value;
    const bool mixes = is_real(value) ? type_kind(type) == DEBUG_POINTER
                                      : is_pointer(value) && type_kind(type) == DEBUG_REAL;
    if (mixes || !type_is_scalar(value.type) || !type_is_scalar(type)) {
        g_autofree char *from = type_text(value.type);
        g_autofree char *to = type_text(type);
        viewpoint_fail(viewpoint, INSPECT_ERROR_REFUSED, "A `%s` cannot be cast to `%s`.", from,
                       to);
        return value_none();
    }
    return with_doubt(is_real(value) ? value_of_real(type, value_real(value))
                                     : value_of_whole(type, value_whole(value)),
                      value.doubt);
}

// Halves are worked on as floats.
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

static Value refuse(Viewpoint *viewpoint, Operator sign, const Value *left, const Value *right) {
    g_autofree char *first = type_text(left->type);
    g_autofree char *second = right ? type_text(right->type) : NULL;
    viewpoint_fail(viewpoint, INSPECT_ERROR_REFUSED, "`%s` does not work on `%s%s%s`.",
                   operator_text(sign), first, right ? "` and `" : "", right ? second : "");
    return value_none();
}

Value arithmetic_unary(Viewpoint *viewpoint, Operator sign, Value operand) {
    if (sign == OPERATOR_NOT && type_is_scalar(operand.type))
        return with_doubt(value_of_whole(&TYPE_BOOL, !value_is_true(operand)), operand.doubt);
    if (!(sign == OPERATOR_TILDE ? type_is_whole : type_is_number)(operand.type))
        return refuse(viewpoint, sign, &operand, NULL);
    const Value value = arithmetic_convert(viewpoint, operand, promoted(operand.type));
    if (sign == OPERATOR_PLUS)
        return value;
    return with_doubt(
        is_real(value)
            ? value_of_real(value.type, -value_real(value))
            : value_of_whole(value.type, (Whole)(~value.bits + (sign == OPERATOR_MINUS))),
        value.doubt);
}

static bool compares(Operator sign) {
    return sign == OPERATOR_EQUAL || sign == OPERATOR_UNEQUAL ||
           (sign >= OPERATOR_AT_MOST && sign <= OPERATOR_GREATER);
}

// A NaN is none of the three.
static Value compared(Operator sign, bool is_less, bool is_equal, bool is_greater) {
    const bool holds[] = {
        [OPERATOR_EQUAL] = is_equal,
        [OPERATOR_UNEQUAL] = !is_equal,
        [OPERATOR_AT_MOST] = is_less || is_equal,
        [OPERATOR_AT_LEAST] = is_greater || is_equal,
        [OPERATOR_LESS] = is_less,
        [OPERATOR_GREATER] = is_greater,
    };
    return (Value){&TYPE_BOOL, .bits = holds[sign]};
}

// A double has room for an exact enough result that rounding it to a float rounds only once.
static Value on_reals(Viewpoint *viewpoint, Operator sign, Value left, Value right) {
    const double a = value_real(left);
    const double b = value_real(right);
    switch (sign) {
    case OPERATOR_PLUS:
        return value_of_real(left.type, a + b);
    case OPERATOR_MINUS:
        return value_of_real(left.type, a - b);
    case OPERATOR_STAR:
        return value_of_real(left.type, a * b);
    case OPERATOR_DIVIDE:
        return value_of_real(left.type, a / b);
    default:
        return compares(sign) ? compared(sign, a<b, a == b, a> b)
                              : refuse(viewpoint, sign, &left, &right);
    }
}

static Bits divide(Viewpoint *viewpoint, Operator sign, Value left, Value right) {
    const Whole a = value_whole(left);
    const Whole b = value_whole(right);
    if (b == 0 && !right.doubt && !viewpoint->wants_types_only)
        viewpoint_fail(viewpoint, INSPECT_ERROR_REFUSED, "The expression divides by zero.");
    if (b == 0)
        return 0;
    if (!debug_type_plain(left.type)->is_signed)
        return sign == OPERATOR_DIVIDE ? (Bits)a / (Bits)b : (Bits)a % (Bits)b;
    if (b == -1)
        return sign == OPERATOR_DIVIDE ? -(Bits)a : 0;
    return (Bits)(sign == OPERATOR_DIVIDE ? a / b : a % b);
}

static Value on_wholes(Viewpoint *viewpoint, Operator sign, Value left, Value right) {
    const Bits a = left.bits;
    const Bits b = right.bits;
    Bits result = 0;
    switch (sign) {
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
        result = divide(viewpoint, sign, left, right);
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
        const bool is_less =
            debug_type_plain(left.type)->is_signed ? value_whole(left) < value_whole(right) : a < b;
        return compared(sign, is_less, a == b, !is_less && a != b);
    }
    }
    return value_of_whole(left.type, (Whole)result);
}

// Too far a shift leaves nothing but the sign, as on a GPU.
static Value shift(Viewpoint *viewpoint, Operator sign, Value left, Value right) {
    left = arithmetic_convert(viewpoint, left, promoted(left.type));
    const unsigned distance = (unsigned)MIN((Bits)value_whole(right), 8 * sizeof(Bits) - 1);
    if (sign == OPERATOR_LEFT)
        return value_of_whole(left.type, (Whole)(left.bits << distance));
    return value_of_whole(left.type, debug_type_plain(left.type)->is_signed
                                         ? value_whole(left) >> distance
                                         : (Whole)(left.bits >> distance));
}

// As in gdb, a pointer to void steps by bytes.
static Value on_pointers(Viewpoint *viewpoint, Operator sign, Value left, Value right) {
    const Value *pointer = is_pointer(left) ? &left : &right;
    const Value *other = is_pointer(left) ? &right : &left;
    const uint64_t size = MAX(debug_type_plain(pointer->type)->target->size, 1);
    const uint64_t a = (uint64_t)value_whole(left);
    const uint64_t b = (uint64_t)value_whole(right);
    if (compares(sign) && !is_real(*other))
        return compared(sign, a<b, a == b, a> b);
    if (sign == OPERATOR_MINUS && is_pointer(*other))
        return value_of_whole(&TYPE_LONG, (Whole)(int64_t)(a - b) / size);
    if (sign == OPERATOR_MINUS && pointer == &left && type_is_whole(right.type))
        return value_of_whole(left.type, a - b * size);
    if (sign == OPERATOR_PLUS && type_is_whole(other->type))
        return value_of_whole(pointer->type, pointer == &left ? a + b * size : a * size + b);
    return refuse(viewpoint, sign, &left, &right);
}

static Value operate(Viewpoint *viewpoint, Operator sign, Value left, Value right) {
    if (!type_is_scalar(left.type) || !type_is_scalar(right.type))
        return refuse(viewpoint, sign, &left, &right);
    if (is_pointer(left) || is_pointer(right))
        return on_pointers(viewpoint, sign, left, right);
    if (sign == OPERATOR_LEFT || sign == OPERATOR_RIGHT)
        return is_real(left) || is_real(right) ? refuse(viewpoint, sign, &left, &right)
                                               : shift(viewpoint, sign, left, right);
    const DebugType *type = arithmetic_common_type(left.type, right.type);
    return (type->kind == DEBUG_REAL ? on_reals : on_wholes)(
        viewpoint, sign, arithmetic_convert(viewpoint, left, type),
        arithmetic_convert(viewpoint, right, type));
}

Value arithmetic_binary(Viewpoint *viewpoint, Operator sign, Value left, Value right) {
    return with_doubt(operate(viewpoint, sign, left, right), MAX(left.doubt, right.doubt));
}
