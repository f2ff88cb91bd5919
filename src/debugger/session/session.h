// A program under the debugger. It runs once, to its end, while the simulator keeps a history of
// it. A session then moves over that history, in either direction, and never runs host code again.
//
// A *time* is an index into the history. Users see it as a "moment".
//
// Every function blocks: opening for as long as the build and the run take, and the others mostly
// for milliseconds. One thread at a time may use a session. Errors are in the domain DEBUG_ERROR,
// or G_IO_ERROR_CANCELLED, and leave the session where it was.
#pragma once

#include "debugger/protocol/protocol.h"
#include "debugger/session/rank.h"
#include "run/exec/run.h"

#define DEBUG_ERROR debug_error_quark()
GQuark debug_error_quark(void);

typedef enum {
    DEBUG_ERROR_REFUSED, // the request cannot be met, for the reason in the message
    DEBUG_ERROR_LOST,    // the history is gone, and every later request fails too
} DebugError;

// Sets DEBUG_ERROR_REFUSED, and returns false.
bool debug_refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

typedef struct DebugSession DebugSession;

// What the history holds. All zeros is the default.
typedef struct {
    uint64_t memory_bytes; // the cap; 0 for DEBUG_HISTORY_BYTES
    unsigned first_call;   // it starts with the call of this number, counting from 1
} DebugHistory;

#define DEBUG_HISTORY_BYTES (UINT64_C(2) << 30)

// The time limit of a run that is debugged, unless the user sets one.
enum { DEBUG_SECONDS = 10 };

// Runs the request with -G on the simulator. The session starts at the first line of the first
// kernel, or else at the first call. If the program was not built or made no CUDA call there is
// no history, and only debug_session_run may be used.
DebugSession *debug_session_open(const RunRequest *request, DebugHistory history,
                                 GCancellable *cancellable, RunProgress progress, void *user_data,
                                 GError **error);
void debug_session_free(DebugSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DebugSession, debug_session_free)

// The whole run, with its calls, findings and output. The session owns it.
const RunResult *debug_session_run(const DebugSession *session);
bool debug_session_has_history(const DebugSession *session);

// Lets another thread cut the present request short. NULL for none.
void debug_session_set_cancellable(DebugSession *session, GCancellable *cancellable);

// The present stop

typedef struct {
    StopReason reason;
    const char *note; // whole sentences on what has happened; NULL after a plain step
    uint64_t time;    // from 0 to `last_time`
    uint64_t last_time;
    Place place;            // in a kernel the line about to run, and otherwise the call's
    const Call *call;       // the one that has just returned; in a kernel, its launch; or NULL
    const Finding *finding; // with STOP_FINDING
    unsigned point;         // with STOP_BREAKPOINT, its number
    Follow follow;
    const char *returned;      // the value, after a move out of a function that has one
    const char *returned_type; // likewise

    // In a kernel; otherwise `kernel` is NULL.
    const char *kernel;
    const char *function; // the kernel, or what it has called
    uint64_t grid;        // counts the run's grids from 1, children too
    bool is_child;
    uint32_t grid_size[3], block_size[3];
    uint32_t block[3], thread[3]; // the focus
} Stop;

// The session owns it, until its next move.
const Stop *debug_session_stop(const DebugSession *session);

// The focused thread's rank in its block.
static inline uint32_t stop_rank(const Stop *stop) {
    return (uint32_t)rank_of_index(stop->thread, stop->block_size);
}

// Moving

bool debug_move(DebugSession *session, Move move, Direction direction, GError **error);

// Continues from the beginning of the history.
bool debug_rerun(DebugSession *session, GError **error);

// Runs until a thread or a call comes to the line: the followed threads if they do, or else any.
// A NULL file is the present one. `where` is as for debug_break.
bool debug_run_to(DebugSession *session, Place place, Direction direction, GError **error);
bool debug_run_to_named(DebugSession *session, const char *where, Direction direction,
                        GError **error);

bool debug_go_to_time(DebugSession *session, uint64_t time, GError **error);

// `index` is into the run's calls. With `enters`, a launch opens its kernel at the first line, and
// a copy or a routine that is queued leads to when it has run.
bool debug_go_to_call(DebugSession *session, size_t index, bool enters, GError **error);

// To the faulting thread at the faulting line. `index` is into the run's findings.
bool debug_go_to_finding(DebugSession *session, size_t index, GError **error);

// From either access of the race that was last gone to, to the other.
bool debug_flip(DebugSession *session, GError **error);

// Back to whoever last wrote what the expression names, such as "tile[3][0]". Here and for a
// watchpoint, `frame` is that of a backtrace in which it is meant.
bool debug_go_to_writer(DebugSession *session, const char *expression, unsigned frame,
                        GError **error);

// Focuses a thread of the present grid; NULL keeps the block or the thread. A thread that is not
// running at this time is searched for at the same line, earlier or later.
bool debug_focus(DebugSession *session, const uint32_t block[3], const uint32_t thread[3],
                 GError **error);

// At first FOLLOW_THREAD.
bool debug_follow(DebugSession *session, Follow follow, GError **error);

// Breakpoints and watchpoints, which are numbered together from 1

typedef struct {
    unsigned number;
    PointKind kind;
    Place place;            // of a breakpoint
    const char *expression; // of a watchpoint
    const char *condition;  // or NULL
    bool is_enabled;
} Point;

// `where` is LINE, +LINES, FILE:LINE or a function's name, with gdb's quotes if you like. A
// condition is an expression, such as "threadIdx.x == 3 && i > n", or NULL. The session owns the
// point; NULL after an error.
const Point *debug_break(DebugSession *session, const char *where, const char *condition,
                         GError **error);
const Point *debug_watch(DebugSession *session, PointKind kind, const char *expression,
                         unsigned frame, const char *condition, GError **error);
const Point *debug_point_numbered(const DebugSession *session, unsigned number, GError **error);
bool debug_point_set_condition(DebugSession *session, unsigned number, const char *condition,
                               GError **error);
bool debug_point_enable(DebugSession *session, unsigned number, bool enabled, GError **error);
bool debug_point_delete(DebugSession *session, unsigned number, GError **error);
const GPtrArray *debug_points(const DebugSession *session); // of Point

// Sources and grids. queries.h has the queries about variables, threads and memory.

// The text of a file that a place names, or NULL. The session owns it.
const char *debug_source(DebugSession *session, const char *file);

// `where` is as for debug_break, but the line need have no code.
bool debug_place_named(DebugSession *session, const char *where, Place *place, GError **error);

// The history's grids, in the order in which they ran.
typedef struct {
    uint64_t number; // as in a Stop
    const char *kernel;
    bool is_child;
    const Call *launch;  // the host's, which started it or its ancestor; or NULL
    size_t calls_before; // that had returned when it ran
    uint64_t first_time;
    uint64_t launch_time; // of a child
} GridEntry;

const GArray *debug_grids(const DebugSession *session); // of GridEntry

// Goes to the grid's first line.
bool debug_go_to_grid(DebugSession *session, uint64_t number, GError **error);
