// Checkpoints: forks of the program that are frozen at one time. To replay from a checkpoint, it
// forks again, and that copy, the worker, runs on. None holds any of the program's files open.
#pragma once

#include "debugger/replay/shared_state.h"

typedef enum {
    FORK_REFUSED, // for want of room
    FORK_ORIGINAL,
    FORK_WORKER, // returned in a new worker, once for each job that starts from the checkpoint
} ForkResult;

// In the program: adds a checkpoint like this one to the history.
ForkResult checkpoint_record(Checkpoint like);

// In a worker: adds a temporary checkpoint, evicting the least recently used to make room.
ForkResult checkpoint_add_temporary(ReplayTime time);

// Forks a process that the program cannot wait for, and that has only descriptor `kept` open, if
// any. Returns true in that process; `pid`, in shared memory, is set in either, or 0 on failure.
bool fork_orphan(pid_t *pid, int kept);

// The last checkpoint at or before a time in the history.
Checkpoint *checkpoint_before(ReplayTime time);
