// The memory that all the processes of a history share. As the program runs, it records its
// checkpoints, grids, findings and transfers here. Afterwards the replay server posts one job at a
// time, and a worker posts the outcome.
#pragma once

#include <semaphore.h>
#include <sys/types.h>

#include "debugger/replay/tracker.h"

enum {
    MOST_CHECKPOINTS = 12000,
    MOST_PROCESSES = 1100, // more than the kernels that a stream can have queued
    MOST_TEMPORARIES = 48,
    MOST_GRIDS = 10000,
    MOST_FINDINGS = 1000,
    MOST_TRANSFERS = 1 << 20,
    MAILBOX_BYTES = 64 << 20,
};

// A thread of the run. Grid 0 is the host.
typedef struct {
    uint64_t grid;
    Dim3 block;
    uint32_t thread;
} ReplayThread;

// A process that is frozen at one time.
typedef struct Checkpoint {
    ReplayTime time;
    pid_t pid; // 0 in a free slot, or if it has an `equivalent`
    sem_t wanted;
    uint64_t bytes; // of memory that it has added to the history
    uint64_t used;  // when it was last of use, by the count of `uses`

    uint64_t grid;        // 0 on the host
    uint64_t blocks_seen; // no block of the grid from this rank on has started

    // On the host.
    uint64_t calls;     // that have returned
    bool is_call;       // the last of them has just now; otherwise this lies between queued work
    uint64_t submitted; // tasks, by then
    struct Checkpoint *equivalent; // an earlier one with the same memory, used instead; or NULL
    uint32_t first_transfer;
    uint32_t transfer_count;
} Checkpoint;

typedef struct {
    uint64_t serial;
    const char *kernel;
    uint64_t submission; // of its task
    ReplayTime time;
    ReplayTime launched; // of a child; otherwise 0
} GridRecord;

// Where a finding was made.
typedef struct {
    uint32_t number; // on the wire
    ReplayTime time; // NEVER outside the history
    uint64_t calls;  // that had returned
    ReplayThread thread;

    bool is_race;
    ReplayThread concurrent;
    AccessKind concurrent_kind;
    uint64_t address;
} FindingRecord;

// What a copy or a library has done to memory. It is never replayed.
typedef struct {
    MemoryRange range;
    const char *api;
    HostSite site;
} TransferRecord;

// A buffer for one JSON value. Pages that are not written cost nothing.
typedef struct {
    size_t length;
    char text[MAILBOX_BYTES];
} Mailbox;

typedef struct {
    ReplayTime end; // the number of steps in the history
    bool is_full;   // so that the run goes on beyond that
    uint64_t memory_cap;

    uint32_t process_count;
    uint64_t bytes; // of the checkpoints
    uint32_t checkpoint_count;
    Checkpoint checkpoints[MOST_CHECKPOINTS]; // in order; the program's own, which stay
    Checkpoint temporaries[MOST_TEMPORARIES]; // left by replays, to shorten the next
    uint32_t grid_count;
    GridRecord grids[MOST_GRIDS];
    uint32_t finding_count;
    FindingRecord findings[MOST_FINDINGS];
    uint32_t transfer_count;
    TransferRecord transfers[MOST_TRANSFERS];
    Mailbox names; // that the records of grids and transfers point to

    uint64_t uses;
    sem_t job_done;
    pid_t server;
    pid_t worker;
    Mailbox allocations, sources, job, outcome;
} SharedState;

extern SharedState *shared_state;

// Memory of zeros that later forks share.
void *shared_memory_new(size_t size);

// A copy that every process can read; "" once there is no room.
const char *shared_state_intern(const char *name);

// Takes ownership of the value. One that is too long reads as NULL, as does an empty mailbox.
void mailbox_write(Mailbox *mailbox, json_t *value);
json_t *mailbox_read(const Mailbox *mailbox);
