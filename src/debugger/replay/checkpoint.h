// Checkpoints: forks of the program that are frozen at an instant. One that is wanted forks again,
// and that copy, the worker, replays from there. None holds any of the program's files open.
#pragma once

#include "debugger/replay/shared_state.h"

typedef enum {
    FORK_REFUSED, // for want of room
    FORK_ORIGINAL,
    FORK_WORKER, // the call returns so once for each job that starts from the checkpoint
} Fork;

// In the program: adds a checkpoint like this one to the history.
Fork checkpoint_record(Checkpoint like);

// In a worker: leaves one behind, in the place of those that have been least use.
Fork checkpoint_spare(Instant instant);

// Forks a process that the program cannot wait for, and that has only descriptor `kept` open, if
// any. Returns true in that process; `pid`, in shared memory, is set in either, or 0 on failure.
bool fork_orphan(pid_t *pid, int kept);

// The last checkpoint at or before an instant of the history.
Checkpoint *checkpoint_before(Instant instant);
