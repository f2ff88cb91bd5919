// Stop conditions are what a search of the history looks for. A step, a breakpoint and a watchpoint
// are each one or a few of them; docs/debug-protocol.md lists their fields.
#pragma once

#include "debugger/replay/shared_state.h"

typedef struct StopConditions StopConditions;

// Keeps references to both values. `allocations` is as in a StopState, or NULL.
StopConditions *stop_conditions_new(json_t *list, json_t *allocations);
void stop_conditions_free(StopConditions *conditions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StopConditions, stop_conditions_free)

// A match of a stop condition.
typedef struct {
    const json_t *condition; // NULL if nothing has matched
    ReplayThread thread;
    uint64_t address; // of an access: the first of the watched bytes that it covers
    AccessKind kind;
    const TransferRecord *transfer;
    char *error; // from a condition that could not be evaluated, which counts as met
} StopHit;

// Each tries the conditions in order, and returns the first hit.
StopHit stop_conditions_match_step(StopConditions *conditions, const ReplayStep *step);
StopHit stop_conditions_match_access(StopConditions *conditions, const Warp *warp,
                                     const RecordedAccess *access);
StopHit stop_conditions_match_pending(StopConditions *conditions,
                                      const ReplayStep *step); // the access of the step before
StopHit stop_conditions_match_transfer(const StopConditions *conditions,
                                       const TransferRecord *transfer);

// Whether the next step has to be tried even if it begins no line.
bool stop_conditions_need_every_step(const StopConditions *conditions);

// Whether any could match in the part of a kernel before the checkpoint `next`, which may be NULL.
bool stop_conditions_may_match(const StopConditions *conditions, const Checkpoint *next);

json_t *stop_hit_to_json(const StopHit *hit, ReplayTime time);
