// What a launch needs to know of a kernel: where its parameters and shared arrays lie, and which
// shapes it accepts.
#pragma once

#include "sim/core/program.h"

typedef struct {
    uint32_t x, y, z;
} Dim3;

typedef struct {
    Dim3 grid;
    Dim3 block;
    uint64_t dynamic_shared;
} Shape;

// A shared address carries its array's number in its top byte, so an index that runs into the next
// array is seen for what it is, while the bytes still lie side by side as they do on hardware.
enum { SHARED_TAG_SHIFT = 24, SHARED_ORIGIN = 1 << 23, RESERVED_SHARED_ARRAY = 254 };

typedef struct {
    const char *symbol;
    uint32_t offset; // in the block's shared memory
    uint32_t size;   // 0 for the dynamic array, which is the last
} SharedArray;

struct Kernel {
    Function *function;
    GArray *parameter_offsets; // of uint32_t
    uint32_t parameters_size;
    GArray *shared_arrays;    // of SharedArray
    GArray *shared_addresses; // of uint32_t, by variable_shared_index; 0 where not reachable
    uint64_t local_size;      // the most that any one of its functions has
    uint32_t static_shared;
    uint32_t max_dynamic_shared; // cudaFuncSetAttribute changes it
};

// The function owns its kernel.
Kernel *kernel_of(Function *function);

uint32_t kernel_max_threads(const Kernel *kernel);
bool kernel_accepts_block(const Kernel *kernel, Dim3 block);
bool kernel_accepts_shared(const Kernel *kernel, uint64_t dynamic_shared);

// Whether an H100 has blocks and grids of these sizes at all.
bool shape_is_valid(Shape shape);

// How many blocks fit on one multiprocessor at once. Registers are not counted, as PTX does not say
// how many the machine code will use.
uint32_t kernel_occupancy(const Kernel *kernel, uint64_t threads, uint64_t dynamic_shared);

static inline uint64_t dim3_volume(Dim3 size) {
    return (uint64_t)size.x * size.y * size.z;
}

// The position that comes `rank` places after (0,0,0), with x changing fastest.
static inline Dim3 dim3_position(Dim3 size, uint64_t rank) {
    return (Dim3){(uint32_t)(rank % size.x), (uint32_t)(rank / size.x % size.y),
                  (uint32_t)(rank / size.x / size.y)};
}

static inline uint32_t shared_address(uint32_t array, uint32_t offset) {
    return (array + 1) << SHARED_TAG_SHIFT | (SHARED_ORIGIN + offset);
}
