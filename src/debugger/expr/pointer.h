// Describes a pointer by the memory object that it points into.
#pragma once

#include "debugger/frames/memory_object.h"

// "d_matrix + 12 (of 25 ints)", "&tile[1][0] (of 16 x 16 floats)", "0x0 (null)". The caller frees
// the result of both functions.
char *pointer_text(const EvalContext *context, uint64_t address, const DebugType *target);

// An expression for an element of a memory object that is read as elements of that type:
// "tile[1][0]", "((int *)d_in)[3]".
char *pointer_element(const MemoryObject *object, const char *base, const DebugType *element,
                      int64_t index);

// Rounds down, so that the bytes just before an array are in its element -1.
static inline int64_t index_at(int64_t offset, uint64_t element_size) {
    const int64_t size = (int64_t)MAX(element_size, 1);
    return offset / size - (offset % size < 0);
}
