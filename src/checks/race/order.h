// Which accesses must happen before which, whatever order the simulator happened to run them in.
//
// One clock ticks at everything that can order accesses, and an access is recorded as an epoch: the
// time and its thread. __syncwarp, launches and streams are followed exactly. Any barrier is taken
// to order its whole block. Fences and atomics are followed loosely, erring towards order: an
// access that a fence has released comes before whatever follows another thread's later atomic, on
// any address. That needs no vector clocks.
#pragma once

#include "sim/core/block.h"
#include "sim/launch/stream.h"

typedef uint32_t Tick; // 0 is never

typedef struct {
    Tick time;
    uint16_t thread; // its rank in the block
    uint16_t site;   // see sites.h
} Epoch;

// Which threads are guaranteed to see a thread's earlier writes: its own block after
// __threadfence_block(), or the whole device after __threadfence(). RELEASED_WITHOUT_FENCE means
// that it has released a lock (atomicExch or atomicCAS) with no fence first, which guarantees
// nothing.
typedef enum {
    RELEASED_TO_BLOCK,
    RELEASED_TO_DEVICE,
    RELEASED_WITHOUT_FENCE,
    RELEASE_SCOPE_COUNT
} ReleaseScope;

// Each time covers the accesses before it.
typedef struct {
    Tick synced;
    Tick acquired;
    Tick released[RELEASE_SCOPE_COUNT];
    Tick (*pairs)[WARP_SIZE]; // when each pair of lanes last synchronised; may be NULL
} WarpOrder;

typedef struct {
    uint64_t grid_serial;
    Dim3 index;
    Dim3 size;
    Tick barrier; // the last one, or the block's start
    Tick acquired;
    Tick released[RELEASE_SCOPE_COUNT];
    WarpOrder *warps; // NULL once the block has ended, unless it has released something
} BlockOrder;

// A span of logical time in which one block ran, or with no block a copy or a library's kernel.
typedef struct {
    Tick start;
    HostSite site; // the launch
    BlockOrder *block;
} Segment;

typedef struct {
    Listener listener;
    Tick now;
    Tick task_started;
    const Stream *stream; // of the running task

    // No access from before each of these times can race:
    Tick retired;      // with anything to come
    Tick task_horizon; // with the running task
    Tick horizon;      // with the running grid

    uint64_t first_concurrent; // the task at `task_horizon`

    Segment current;
    GArray *segments;
    GArray *tasks;
    bool exhausted;
} Ordering;

typedef enum {
    ORDERED,
    CONCURRENT_IN_WARP,
    CONCURRENT_IN_BLOCK,
    CONCURRENT_IN_GRID,
    CONCURRENT_WITH_PARENT,
    CONCURRENT_IN_STREAMS,
    CONCURRENT_WITHOUT_FENCE,
} Relation;

// The order follows the simulator through its own listener.
Ordering *order_new(void);

// Notes what an atomic or volatile access orders, before its epoch is recorded.
void order_note_strong(Ordering *order, const Access *access);

// Whether an earlier access happens before what a lane does now and, if not, where it came from.
Relation order_relate(const Ordering *order, Epoch earlier, bool was_atomic, const Warp *warp,
                      uint32_t lane);

// Whether something happened in another task, which the running one need not follow.
bool order_is_in_concurrent_task(const Ordering *order, Tick time);

// Gives up on the rest of the run, and says so.
void order_exhaust(Ordering *order);

// The segment that a time at or after `retired` lies in.
const Segment *order_segment(const Ordering *order, Tick time);

// The times that decide the common cases, copied out so that a loop keeps them in registers.
typedef struct {
    Tick retired;
    Tick horizon;
    Tick segment;
    Tick barrier;
} OrderBounds;

// Shared memory has no users but its block, so all that came before a barrier is retired.
static inline OrderBounds order_bounds(const Ordering *order, const Region *region) {
    const Tick barrier = order->current.block->barrier;
    if (region->kind == REGION_SHARED)
        return (OrderBounds){barrier, barrier, barrier, barrier};
    return (OrderBounds){order->retired, order->horizon, order->current.start, barrier};
}

// The common cases of ORDERED, for a thread of the running block.
static inline bool order_is_trivial(OrderBounds bounds, Epoch earlier, uint32_t thread) {
    return earlier.time < bounds.horizon ||
           (earlier.time >= bounds.segment &&
            (earlier.time < bounds.barrier || earlier.thread == thread));
}
