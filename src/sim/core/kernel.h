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

// cudaFuncCache.
typedef enum { PREFER_NONE, PREFER_SHARED, PREFER_L1, PREFER_EQUAL } CachePreference;

enum { NO_CARVEOUT = -1 };

struct Kernel {
    Function *function;
    GArray *parameter_offsets; // of uint32_t
    uint32_t parameters_size;
    GArray *shared_arrays;    // of SharedArray
    GArray *shared_addresses; // of uint32_t, by variable_shared_index; 0 where not reachable
    uint32_t registers;  // for each thread, from ptxas; 0 if the program has no sm_90 machine code
    uint64_t local_size; // bytes for each thread, from ptxas; else its largest local variable's
    uint32_t static_shared;
    uint32_t max_dynamic_shared; // cudaFuncSetAttribute changes it
    int32_t carveout;            // the percentage of shared memory that it prefers, or NO_CARVEOUT
    CachePreference cache_preference;
    bool limit_is_known;       // the program has asked for its largest block
    uint32_t doubted_threads;  // the largest block that wire/registers.h has been told of
    bool reads_grid_workspace; // as grid.sync() does, which needs a cooperative launch
};

// The function owns its kernel.
Kernel *kernel_of(Function *function);

// The largest block that its registers and its __launch_bounds__ allow.
uint32_t kernel_max_threads(const Kernel *kernel);

// Whether its __launch_bounds__ allow the block.
bool kernel_accepts_block(const Kernel *kernel, Dim3 block);

// The most registers that each thread of such a block can have.
uint32_t registers_allowed(uint64_t threads);

bool kernel_accepts_shared(const Kernel *kernel, uint64_t dynamic_shared);

// Whether an H100 has blocks and grids of these sizes at all.
bool shape_is_valid(Shape shape);

// How many blocks fit on one multiprocessor at once.
uint32_t kernel_occupancy(const Kernel *kernel, uint64_t threads, uint64_t dynamic_shared);

// The bytes of a multiprocessor that are set up as shared memory, and not as L1 cache, for blocks
// that need no more than the kernel's preference gives.
uint32_t kernel_shared_capacity(const Kernel *kernel);

// The bytes of stack that one call of the function takes in this kernel; 0 without machine code.
uint32_t kernel_frame_size(const Kernel *kernel, const Function *function);

// The bytes of a thread's stack that the kernel's own frame leaves for calls.
uint64_t kernel_stack_room(const Kernel *kernel);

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
