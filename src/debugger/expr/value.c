#include "debugger/expr/value.h"

#include <math.h>

#include "debugger/expr/pointer.h"
#include "sim/alu/format.h"

enum { WIDEST = 8 * sizeof(Uint128), DEEPEST_BASE = 32 };

static Uint128 lowest_bits(Uint128 bits, uint64_t count) {
    return count >= WIDEST ? bits : bits & (((Uint128)1 << count) - 1);
}

static Int128 extend(Uint128 bits, uint64_t count, bool is_signed) {
    bits = lowest_bits(bits, count);
    const bool is_negative = is_signed && count > 0 && count < WIDEST && bits >> (count - 1);
    return (Int128)(is_negative ? bits | ~lowest_bits(~(Uint128)0, count) : bits);
}

Value value_of_integer(const DebugType *type, Int128 number) {
    const DebugType *plain = debug_type_plain(type);
    if (plain->kind == DEBUG_REAL)
        return (Value){
            type, .bits = format_encode(plain->format, (long double)number, ROUND_NEAREST_EVEN)};
    return (Value){type, .bits = plain->kind == DEBUG_BOOL
                                     ? number != 0
                                     : lowest_bits((Uint128)number, 8 * plain->size)};
}

// A GPU saturates where C leaves the result undefined.
static Int128 saturate(double number, const DebugType *type) {
    const int width = (int)(8 * CLAMP(type->size, 4, 8)) - type->is_signed;
    const Int128 highest = ((Int128)1 << width) - 1;
    const Int128 lowest = type->is_signed ? -highest - 1 : 0;
    if (isnan(number))
        return 0;
    return number >= (double)highest ? highest : number <= (double)lowest ? lowest : (Int128)number;
}

Value value_of_real(const DebugType *type, double number) {
    const DebugType *plain = debug_type_plain(type);
    if (plain->kind == DEBUG_REAL)
        return (Value){type, .bits = format_encode(plain->format, number, ROUND_NEAREST_EVEN)};
    return value_of_integer(type,
                            plain->kind == DEBUG_BOOL ? number != 0 : saturate(number, plain));
}

Int128 value_integer(Value value) {
    const DebugType *plain = debug_type_plain(value.type);
    return extend(value.bits, 8 * plain->size, plain->is_signed);
}

double value_real(Value value) {
    const DebugType *plain = debug_type_plain(value.type);
    return plain->kind == DEBUG_REAL ? (double)format_decode(plain->format, (uint64_t)value.bits)
                                     : (double)value_integer(value);
}

bool value_is_true(Value value) {
    return type_kind(value.type) == DEBUG_REAL ? value_real(value) != 0 : value_integer(value) != 0;
}

Value value_peek(const EvalContext *context, Value value) {
    Value loaded = {value.type, .problem = value.problem, .bits = value.bits};
    if (value.home == VALUE_IN_MEMORY && !context->wants_types_only && !value.problem) {
        const uint64_t size = value.bit_count > 0 ? (value.first_bit + value.bit_count + 7U) / 8
                                                  : MIN(value.type->size, sizeof(Uint128));
        loaded.problem = eval_read_memory(context, value.address, &loaded.bits, size);
    }
    if (value.bit_count > 0)
        loaded.bits = (Uint128)extend(loaded.bits >> value.first_bit, value.bit_count,
                                      debug_type_plain(value.type)->is_signed);
    loaded.bits = lowest_bits(loaded.bits, 8 * value.type->size);
    return loaded;
}

Value value_load(EvalContext *context, Value value) {
    const DebugType *plain = debug_type_plain(value.type);
    if (plain->kind == DEBUG_ARRAY && value.home == VALUE_IN_MEMORY)
        return (Value){type_pointer_to(plain->target), .problem = value.problem,
                       .bits = value.address};
    if (!type_is_scalar(plain))
        return value;
    context->may_change |=
        value.home == VALUE_IN_MEMORY && !address_is_in(PARAMETER_WINDOW, value.address);
    const Value loaded = value_peek(context, value);
    if (loaded.problem == VALUE_OUT_OF_BOUNDS && !context->error) {
        g_autofree char *place = pointer_text(context, value.address, value.type);
        eval_fail(context, INSPECT_ERROR_REFUSED, "Cannot access memory at %s.", place);
    }
    return loaded;
}

Value value_referent(const EvalContext *context, Value value) {
    if (type_kind(value.type) != DEBUG_REFERENCE)
        return value;
    const Value reference = value_peek(context, value);
    Value referent =
        value_in_memory(debug_type_plain(value.type)->target, (uint64_t)reference.bits);
    referent.problem = reference.problem;
    return referent;
}

Value value_part(Value whole, const DebugMember *member) {
    whole.type = member->type;
    whole.first_bit = member->first_bit;
    whole.bit_count = member->bit_count;
    whole.address += member->offset;
    whole.bits = member->offset < sizeof(Uint128) ? whole.bits >> 8 * member->offset : 0;
    return whole;
}

Value value_element(Value array, uint64_t index) {
    const DebugType *element = debug_type_plain(array.type)->target;
    return value_part(array, &(DebugMember){.type = element, .offset = index * element->size});
}

static bool find_member(Value whole, const char *name, Value *found, int depth) {
    const DebugType *plain = debug_type_plain(whole.type);
    if (plain->kind != DEBUG_STRUCT || depth == DEEPEST_BASE)
        return false;
    // From the last, since a class's own members hide those of its bases.
    for (guint i = plain->members->len; i-- > 0;) {
        const DebugMember *member = &g_array_index(plain->members, DebugMember, i);
        if (member->name && g_str_equal(member->name, name)) {
            *found = value_part(whole, member);
            return true;
        }
        if (!member->name && find_member(value_part(whole, member), name, found, depth + 1))
            return true;
    }
    return false;
}

bool value_find_member(const EvalContext *context, Value whole, const char *name, Value *member) {
    if (!find_member(whole, name, member, 0))
        return false;
    *member = value_referent(context, *member);
    return true;
}
