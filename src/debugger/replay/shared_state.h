// The memory that all the processes of a history share. The program writes its landmarks here as it
// runs; afterwards the archivist posts one job at a time, and a replay posts the outcome.
#pragma once

#include <semaphore.h>
#include <sys/types.h>

#include "debugger/replay/tracker.h"

enum {
    MOST_CHECKPOINTS = 12000,
    MOST_PROCESSES = 1100, // more than the kernels that a stream can have queued
    MOST_SPARES = 48,
    MOST_GRIDS = 10000,
    MOST_SIGHTINGS = 1000,
    MOST_DEEDS = 1 << 20,
    LETTER_BYTES = 64 << 20,
};

// A thread of the run. Grid 0 is the host.
typedef struct {
    uint64_t grid;
    Dim3 block;
    uint32_t thread;
} ThreadId;

// A process that is frozen at an instant.
typedef struct Checkpoint {
    Instant instant;
    pid_t pid; // 0 in a free slot, or with a twin
    sem_t wanted;
    uint64_t bytes; // of memory that it has added to the history
    uint64_t used;  // when it was last of use, by the count of `uses`

    uint64_t grid;        // 0 on the host
    uint64_t blocks_seen; // no block of the grid from this rank on has started

    // On the host.
    uint64_t calls;     // that have returned
    bool is_call;       // the last of them has just now; otherwise this lies between queued work
    uint64_t submitted; // the ticket of the last task by then
    struct Checkpoint *twin; // an earlier one with the same memory, which serves for this; or NULL
    uint32_t first_deed;
    uint32_t deed_count;
} Checkpoint;

typedef struct {
    uint64_t serial;
    const char *kernel;
    uint64_t submission; // of its task
    Instant instant;
    Instant launched; // of a child; otherwise 0
} GridMark;

// Where a finding was made.
typedef struct {
    uint32_t number; // on the wire
    Instant instant; // NEVER outside the history
    uint64_t calls;  // that had returned
    ThreadId thread;

    bool is_race;
    ThreadId concurrent;
    AccessKind rival_kind;
    uint64_t address;
} Sighting;

// What a copy or a library has done to memory. It is never replayed.
typedef struct {
    Sweep sweep;
    const char *api;
    HostSite site;
} Deed;

// JSON. Pages that are not written cost nothing.
typedef struct {
    size_t length;
    char text[LETTER_BYTES];
} Letter;

typedef struct {
    Instant end;  // the number of instants in the history
    bool is_full; // so that the run goes on beyond that
    uint64_t memory_cap;

    uint32_t process_count;
    uint64_t bytes; // of the checkpoints
    uint32_t checkpoint_count;
    Checkpoint checkpoints[MOST_CHECKPOINTS]; // in order; the program's own, which stay
    Checkpoint spares[MOST_SPARES];           // left by replays, to shorten the next
    uint32_t grid_count;
    GridMark grids[MOST_GRIDS];
    uint32_t sighting_count;
    Sighting sightings[MOST_SIGHTINGS];
    uint32_t deed_count;
    Deed deeds[MOST_DEEDS];
    Letter names; // that the landmarks point to

    uint64_t uses;
    sem_t job_done;
    pid_t archivist;
    pid_t worker;
    Letter allocations, sources, job, outcome;
} Board;

extern Board *board;

// Memory of zeros that later forks share.
void *board_share(size_t size);

// A copy that every process can read; "" once there is no room.
const char *board_keep(const char *name);

// Takes over the value. One that is too long reads as NULL, as does an empty letter.
void letter_write(Letter *letter, json_t *value);
json_t *letter_read(const Letter *letter);
