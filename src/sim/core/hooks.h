// The events of a run, and the listeners that are notified of them. The simulator itself reports no
// findings: checks do that, as listeners, and can change no result. An event and what it points to
// last only for the call.
#pragma once

#include "sim/base/access_pattern.h"
#include "sim/core/memory.h"

typedef struct Block Block;
typedef struct Decoder Decoder;
typedef struct Kernel Kernel;
typedef struct Path Path;
typedef struct Stream Stream;
typedef struct Task Task;
typedef struct Grid Grid;
typedef struct Instruction Instruction;
typedef struct Warp Warp;

// What stops the device, and makes every later call fail.
typedef enum {
    FAULT_NONE,
    FAULT_ILLEGAL_ADDRESS,
    FAULT_MISALIGNED,
    FAULT_ADDRESS_SPACE,
    FAULT_ASSERT,
    FAULT_LAUNCH_FAILURE,
    FAULT_HANG, // hardware would wait for ever
} Fault;

// A call in host code that has asked for some work.
typedef struct {
    const char *api;
    HostSite site;
    const char *operand; // of a routine, in the event at hand: "a vector of 8 elements"; or NULL
} Caller;

// Who sees an atomic or a fence.
typedef enum { SCOPE_BLOCK, SCOPE_DEVICE } MemoryScope;

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC } AccessKind;

// Lanes of one warp touch `size` bytes each, all inside one region. Listeners are notified before
// it happens.
typedef struct {
    const AccessPattern *pattern;
    const uint32_t *offsets; // the pattern's: from `start`, and 0 for the lanes that take no part
    const uint8_t *stored;   // what an ordinary store writes, lane after lane; otherwise NULL
    Warp *warp;
    Region *region;
    uint64_t start; // the lowest byte touched, from the start of the region
    uint64_t end;   // just past the highest
    LaneMask lanes;
    uint32_t size;
    AccessKind kind;
    bool is_builtin; // the instruction is a call, to printf or the like
} Access;

static inline Access access_at(Warp *warp, AccessKind kind, const AccessPattern *pattern,
                               Region *region, uint64_t start, const uint8_t *stored) {
    return (Access){.pattern = pattern,
                    .offsets = pattern->offsets,
                    .stored = stored,
                    .warp = warp,
                    .region = region,
                    .start = start,
                    .end = start + pattern->span,
                    .lanes = pattern->lanes,
                    .size = pattern->size,
                    .kind = kind};
}

typedef enum {
    INVALID_ACCESS_OUTSIDE,     // near `region`, but not inside it
    INVALID_ACCESS_FREED,       // `region` has been freed
    INVALID_ACCESS_UNMAPPED,    // near no region
    INVALID_ACCESS_STACK,       // outside the thread's local memory
    INVALID_ACCESS_MISALIGNED,  // `region` may be NULL
    INVALID_ACCESS_WRONG_SPACE, // the instruction does not work on that kind of memory
    INVALID_ACCESS_HOST,        // host code follows a pointer to device memory
} InvalidAccessCause;

// A thread touches memory that it should not. With no warp, it is a library's kernel or the host.
typedef struct {
    InvalidAccessCause cause;
    Fault fault; // FAULT_NONE where hardware lets it pass
    const Warp *warp;
    uint32_t lane;
    Caller caller;
    AccessKind kind;
    uint64_t address;
    uint64_t size;
    const Region *region;
    LaneMask remaining_lanes; // the instruction's other lanes; after a fault they get no event
} InvalidAccess;

// `height` rows of `width` bytes. In pageable host memory, `region` is NULL.
typedef struct {
    Region *region;
    uint64_t offset;
    uint64_t width;
    uint64_t pitch;
    uint64_t height;
} Extent;

typedef enum {
    TRANSFER_COPY,    // `written` becomes what `read` is
    TRANSFER_COMPUTE, // a library uses the values in `read`, or gives `written` new ones
} TransferKind;

// Work on a block of memory, by the runtime or a library. Either extent may be empty.
typedef struct {
    TransferKind kind;
    Extent read;
    Extent written;
    Caller caller;
} Transfer;

typedef enum {
    DEVICE_ERROR_ASSERT,
    DEVICE_ERROR_TRAP,
    DEVICE_ERROR_STACK_OVERFLOW,
    DEVICE_ERROR_BAD_CALL,  // through a pointer that is no function's
    DEVICE_ERROR_BAD_FREE,  // of `address`
    DEVICE_ERROR_WARP_MASK, // `lanes` of the mask never come
    DEVICE_ERROR_DEADLOCK,
    DEVICE_ERROR_ENDLESS_LOOP,
    DEVICE_ERROR_LOST_OUTPUT,
} DeviceErrorKind;

// An error other than an invalid access, at the instruction that `warp` is on.
typedef struct {
    DeviceErrorKind kind;
    Fault fault;
    const Warp *warp;
    uint32_t lane;
    LaneMask lanes;
    uint64_t address;
    const char *text; // of an assertion
} DeviceError;

typedef enum {
    MISUSE_FREE,      // `address` is not the start of an allocation that this call frees
    MISUSE_RANGE,     // `size` bytes from `address` are not all in one allocation
    MISUSE_DIRECTION, // `address` is not on the side that the copy's kind says
    MISUSE_REVERSED,  // likewise, and the other end is where this one should be
    MISUSE_SYMBOL,    // `address` is not the host's symbol for a device variable
} ApiMisuseKind;

// A call is refused because of a pointer that it was given.
typedef struct {
    ApiMisuseKind kind;
    Caller caller;
    AccessKind role; // whether the call would have read or written there
    uint64_t address;
    uint64_t size;
} ApiMisuse;

// The program hands a kernel its arguments: a pointer to each, or else all of them in a buffer.
typedef struct {
    Caller caller;
    const Kernel *kernel;
    void *const *pointers;
    bool is_packed;
    uint64_t packed_size;
} KernelArguments;

// Host code has read or written a byte while work was queued. Listeners are notified before that
// work runs.
typedef struct {
    Region *region;
    uint64_t offset;
    AccessKind kind;
    HostSite site;
    uint64_t submitted; // the `submission` of the last task that was submitted before it
    bool after_sleep;   // its thread has slept since that was submitted
} HostAccess;

// A call returns a status other than success.
typedef struct {
    Caller caller;
    const char *status;
    const char *reason; // NULL if the status says all that is known
    bool is_explained;  // an earlier event has given the cause
} ApiFailure;

// Any callback may be NULL. A listener with state of its own has this as its first member.
typedef struct Listener Listener;
struct Listener {
    void (*region_created)(Listener *self, Region *region);
    // The program has been given the region's address, in the host variable at `variable`.
    void (*region_handed_out)(Listener *self, const Region *region, const void *variable);
    void (*region_ending)(Listener *self, Region *region);
    void (*transfer)(Listener *self, const Transfer *transfer);
    void (*misuse)(Listener *self, const ApiMisuse *misuse);
    void (*passing_arguments)(Listener *self, const KernelArguments *arguments);
    void (*host_accessed)(Listener *self, const HostAccess *touch);

    // A call returns to the program, with `failure` NULL if it has succeeded.
    void (*call_returning)(Listener *self, const ApiFailure *failure);
    // The program ends; `cleanly` if none of its calls failed.
    void (*program_ending)(Listener *self, bool cleanly);

    // A PTX instruction is about to be decoded. A listener may emit a probe before it: an
    // instruction that looks at its `sources`, and changes nothing.
    void (*decoding)(Listener *self, Decoder *decoder);
    void (*probed)(Listener *self, const Warp *warp, const Instruction *probe, LaneMask lanes);

    void (*task_started)(Listener *self, const Task *task);
    void (*task_ended)(Listener *self, const Stream *stream);
    void (*grid_started)(Listener *self, Grid *grid);
    void (*child_launched)(Listener *self, Grid *child);
    void (*block_started)(Listener *self, Block *block);
    void (*block_running)(Listener *self, Block *block);  // from its start, or again after a stall
    void (*round_starting)(Listener *self, Block *block); // each warp gets a time slice
    void (*block_ending)(Listener *self, Block *block);

    // Threads are about to pass one of their block's barriers; lanes pass __syncwarp, or a fence.
    void (*barrier)(Listener *self, Block *block, uint32_t number);
    void (*warp_synced)(Listener *self, Warp *warp, LaneMask lanes);
    void (*fence)(Listener *self, Warp *warp, MemoryScope scope);

    // A path, which is out of its warp's list meanwhile, is about to run its next instruction. This
    // slows the simulator, and only one listener may have this callback.
    void (*stepping)(Listener *self, Warp *warp, const Path *path);

    // Lanes have run the instructions from `first` up to `end` in the warp's frame, or skipped
    // those whose guard was false.
    void (*ran)(Listener *self, const Warp *warp, const Instruction *first, const Instruction *end,
                LaneMask lanes);

    void (*access)(Listener *self, const Access *access);
    void (*invalid_access)(Listener *self, const InvalidAccess *invalid);
    void (*device_error)(Listener *self, const DeviceError *error);

    // The simulator cannot go on. Some listener must end the process.
    void (*unsupported)(Listener *self, const char *what, SourcePlace place);

    // A listener that keeps data in regions, blocks or grids has a name for it that no other has.
    // The copies of one listener in different workers share the name, and so the slot.
    const char *shadow_name;
    bool needed_in_replay; // of accesses, for others to look up, so a replay must notify it too

    // These are set when it registers.
    uint32_t shadow_slot;
    uint32_t access_bit; // if it listens to accesses
};

// What the listener keeps in a region, a block or a grid.
static inline void *shadow_get(const Listener *self, const Shadows *shadows) {
    return shadows->slots[self->shadow_slot];
}

static inline void shadow_set(const Listener *self, Shadows *shadows, void *data) {
    g_assert(self->shadow_slot != 0);
    shadows->slots[self->shadow_slot] = data;
}

// Turns on or off the listener's notifications of accesses to the region. At first they are on.
static inline void listener_subscribe(const Listener *self, Region *region, bool subscribes) {
    region->unsubscribed =
        (region->unsubscribed & ~self->access_bit) | (subscribes ? 0 : self->access_bit);
}
