// One forwarder serves every CUDA function without knowing its type. On x86-64 a function's
// arguments are in six integer registers, eight vector registers and the stack, so saving all of
// those, and putting them back for the real function, passes on any call. machine.S does that.
#pragma once

// The offsets of the fields below, for machine.S.
#define REGISTERS_INTEGERS 0
#define REGISTERS_VECTORS 48
#define REGISTERS_RESULTS 112
#define REGISTERS_FRAME 128
#define REGISTERS_SIZE 144

// More than any function takes on the stack: cublasGemmStridedBatchedEx has 17 words there.
#define STACK_WORDS 32

#ifndef __ASSEMBLER__

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#include "wire/site.h"

enum { INTEGER_REGISTERS = 6, VECTOR_REGISTERS = 8 };

typedef struct {
    uint64_t integers[INTEGER_REGISTERS];
    uint64_t vectors[VECTOR_REGISTERS]; // the first two hold results too
    uint64_t results[2];
    const WireFrame *frame; // the arguments on the stack follow it
    uint64_t padding;       // keeps the stack aligned
} Registers;

static_assert(offsetof(Registers, vectors) == REGISTERS_VECTORS, "machine.S relies on this");
static_assert(offsetof(Registers, results) == REGISTERS_RESULTS, "machine.S relies on this");
static_assert(offsetof(Registers, frame) == REGISTERS_FRAME, "machine.S relies on this");
static_assert(sizeof(Registers) == REGISTERS_SIZE, "machine.S relies on this");

// Every entry point calls this, with its place in the tables of wire/entry_points/.
void trace_call(Registers *registers, uint32_t entry_point);

// Calls `function` with the saved arguments, and saves its results.
void forward_call(Registers *registers, void *function);

// A call's integer and pointer arguments, in order. A dim3 takes two words, and an argument
// narrower than a word leaves rubbish in the rest of it.
static inline uint64_t argument_word(const Registers *registers, unsigned index) {
    const uint64_t *stack = (const uint64_t *)(registers->frame + 1);
    return index < INTEGER_REGISTERS ? registers->integers[index]
                                     : stack[index - INTEGER_REGISTERS];
}

static inline void *word_as_pointer(uint64_t word) {
    return (void *)word;
}

static inline void *argument_pointer(const Registers *registers, unsigned index) {
    return word_as_pointer(argument_word(registers, index));
}

// What a call that succeeded has stored through a pointer argument.
static inline uint64_t argument_result(const Registers *registers, unsigned index) {
    const uint64_t *result = argument_pointer(registers, index);
    return result ? *result : 0;
}

static inline int call_status(const Registers *registers) {
    return (int)registers->results[0];
}

#endif
