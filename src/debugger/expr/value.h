// The value of an expression: where it lies, and once it is loaded, its bits.
#pragma once

#include "debugger/frames/locals.h"
#include "debugger/frames/types.h"

typedef __int128 Whole;
typedef unsigned __int128 Bits;

typedef enum { VALUE_COMPUTED, VALUE_IN_REGISTER, VALUE_IN_MEMORY } ValueHome;

typedef struct {
    const DebugType *type;
    ValueHome home;
    Doubt doubt;       // it passes on to whatever is computed from the value
    uint8_t first_bit; // as in a DebugMember
    uint8_t bit_count;
    uint64_t address; // in memory
    Bits bits;        // anywhere else
} Value;

static inline Value value_in_memory(const DebugType *type, uint64_t address) {
    return (Value){type, VALUE_IN_MEMORY, .address = address};
}

// These convert to the type as C does.
Value value_of_whole(const DebugType *type, Whole number);
Value value_of_real(const DebugType *type, double number);

// What an operation gives after a failure.
static inline Value value_none(void) {
    return (Value){.type = &TYPE_INT};
}

// Reads a scalar. Memory that is not there leaves it in doubt.
Value value_peek(const Viewpoint *viewpoint, Value value);

// The same, but it fails for such memory, and an array becomes a pointer to its first element.
Value value_load(Viewpoint *viewpoint, Value value);

// Of a loaded scalar.
Whole value_whole(Value value);
double value_real(Value value);
bool value_is_true(Value value);

// What a reference refers to; any other value itself.
Value value_referent(const Viewpoint *viewpoint, Value value);

Value value_part(Value whole, const DebugMember *member);
Value value_element(Value array, uint64_t index);

// Finds a member, also in bases and anonymous parts.
bool value_find_member(const Viewpoint *viewpoint, Value whole, const char *name, Value *member);
