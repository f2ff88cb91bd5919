// The local memory of a warp's threads: their arrays, and the parameters of their calls. As on
// hardware it is interleaved word by word, so one variable of all 32 threads is one row.
#pragma once

#include <stddef.h>

#include "sim/base/lanes.h"

// The local address of offset 0. It leaves room below, for negative indices.
enum { STACK_ORIGIN = 1 << 24, STACK_WORD = 4 };

typedef struct {
    uint32_t (*rows)[WARP_SIZE];
    uint32_t size; // bytes for each thread
    uint32_t used; // the most that has been asked for since it was wiped
} Stack;

void stack_reserve(Stack *stack, uint32_t size);
void stack_wipe(Stack *stack); // so that no thread sees what an earlier block left
void stack_clear(Stack *stack);

// One thread's bytes.
void stack_read(const Stack *stack, uint32_t lane, uint32_t offset, void *to, size_t size);
void stack_write(Stack *stack, uint32_t lane, uint32_t offset, const void *from, size_t size);

// The same aligned element of 1 to 8 bytes in each of `lanes`, to or from a register.
void stack_load(const Stack *stack, uint32_t offset, uint32_t size, void *values, LaneMask lanes);
void stack_store(Stack *stack, uint32_t offset, uint32_t size, const void *values, LaneMask lanes);

// Between two variables that start on a word.
void stack_copy(Stack *stack, uint32_t to, uint32_t from, uint32_t size, LaneMask lanes);
