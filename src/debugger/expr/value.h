// The value of an expression: where it lies, and once it is loaded, its bits.
#pragma once

#include "debugger/frames/locals.h"
#include "debugger/frames/types.h"

typedef __int128 Int128;
typedef unsigned __int128 Uint128;

typedef enum { VALUE_COMPUTED, VALUE_IN_REGISTER, VALUE_IN_MEMORY } ValueHome;

typedef struct {
    const DebugType *type;
    ValueHome home;
    ValueProblem problem; // inherited by whatever is computed from the value
    uint8_t first_bit;    // as in a DebugMember
    uint8_t bit_count;
    uint64_t address; // in memory
    Uint128 bits;     // anywhere else
} Value;

static inline Value value_in_memory(const DebugType *type, uint64_t address) {
    return (Value){type, VALUE_IN_MEMORY, .address = address};
}

// These convert to the type as C does.
Value value_of_integer(const DebugType *type, Int128 number);
Value value_of_real(const DebugType *type, double number);

// What an operation gives after a failure.
static inline Value value_none(void) {
    return (Value){.type = &TYPE_INT};
}

// Reads a scalar. If its memory does not exist, the result has VALUE_OUT_OF_BOUNDS.
Value value_peek(const EvalContext *context, Value value);

// The same, but it fails for such memory, and an array becomes a pointer to its first element.
Value value_load(EvalContext *context, Value value);

// Of a loaded scalar.
Int128 value_integer(Value value);
double value_real(Value value);
bool value_is_true(Value value);

// What a reference refers to; any other value itself.
Value value_referent(const EvalContext *context, Value value);

Value value_part(Value whole, const DebugMember *member);
Value value_element(Value array, uint64_t index);

// Finds a member, also in bases and anonymous parts.
bool value_find_member(const EvalContext *context, Value whole, const char *name, Value *member);
