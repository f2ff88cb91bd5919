// What a search of the history looks for. A step, a breakpoint and a watchpoint are each one trap
// or a few; docs/debug-protocol.md lists their fields.
#pragma once

#include "debugger/replay/shared_state.h"

typedef struct Traps Traps;

// The traps keep references to the two values; `allocations` is as in a Scene, or NULL.
Traps *traps_new(json_t *list, json_t *allocations);
void traps_free(Traps *traps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Traps, traps_free)

// What has sprung a trap.
typedef struct {
    const json_t *trap; // NULL if nothing has
    ThreadId thread;
    uint64_t address; // of an access: the first of the trap's bytes that it touches
    AccessKind kind;
    const Deed *deed;
    char *error; // from a condition that could not be evaluated, which counts as met
} Catch;

// Each tries the traps in order.
Catch traps_try_step(Traps *traps, const Step *step);
Catch traps_try_touch(Traps *traps, const Warp *warp, const Touch *touch);
Catch traps_try_pending(Traps *traps, const Step *step); // the access of the step before
Catch traps_try_deed(const Traps *traps, const Deed *deed);

// Whether the next step has to be tried even if it begins no line.
bool traps_need_every_step(const Traps *traps);

// Whether any could be sprung in the stretch of a kernel before a checkpoint, which may be NULL.
bool traps_may_spring(const Traps *traps, const Checkpoint *next);

json_t *catch_to_json(const Catch *caught, Instant instant);
