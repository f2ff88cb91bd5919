// What the queries of queries.h return. docs/debug-protocol.md explains each field in full.
//
// A reply's `error` is NULL unless the query failed, and its lists are then empty. A string that
// does not apply is "", unless its comment says NULL.
#pragma once

#include "debugger/session/rank.h"
#include "run/result/result.h"

typedef struct {
    const GError *error;
    const char *text;
    const char *type;
    const char *definition; // a struct's or an enum's members, from debug_query_type
} ValueReply;

// Where a watchpoint has to look.
typedef struct {
    const GError *error;
    bool is_global, is_shared; // neither for what belongs to one thread
    uint64_t address, size;
    const char *element; // the type of its first scalar
    uint64_t element_size;
} LocateReply;

// Threads

// Each is the letter that the protocol has for it.
typedef enum {
    LANE_RUNNING = 'r',
    LANE_MASKED = 'm',
    LANE_AT_BARRIER = 'b',
    LANE_FINISHED = 'f',
    LANE_NOT_BEGUN = 'n',
} LaneStatus;

typedef struct {
    LaneStatus status;
    const char *text; // NULL if the lane has finished, or the expression fails in it
} LaneValue;

typedef struct {
    const GError *error;
    const char *expression;
    int64_t focus; // a lane
    const LaneValue *lanes;
    size_t count;
} LanesReply;

// Several expressions, each in every lane.
typedef struct {
    const GError *error;
    const LanesReply *rows;
    size_t count;
} LaneTable;

// The lanes of one warp that are on one line and have one status.
typedef struct {
    Place place;
    uint32_t lanes; // a mask
    LaneStatus status;
} LaneGroup;

typedef struct {
    const LaneGroup *groups; // none once the warp has finished
    size_t count;
} WarpGroups;

typedef struct {
    const GError *error;
    uint32_t size[3];
    int64_t focus;        // a rank
    const char *statuses; // a LaneStatus for each thread, by rank
    size_t thread_count;
    const WarpGroups *warps;
    size_t warp_count;
} ThreadsReply;

// Variables and code

typedef enum {
    SHOWN_PARAMETER,
    SHOWN_LOCAL,
    SHOWN_SHARED,
    SHOWN_PART,   // a member or an element
    SHOWN_PINNED, // an expression of the user's
} ShownKind;

typedef struct VariablesReply VariablesReply;

typedef struct {
    const GError *error; // only a pinned expression can fail
    ShownKind kind;
    const char *name;
    const char *expression;
    const char *type;
    const char *text;
    bool is_hidden; // by an inner variable of the same name
    bool is_unset;
    bool expands;                // it has members or elements
    const VariablesReply *parts; // those, after debug_query_parts; or NULL
} ShownVariable;

struct VariablesReply {
    const GError *error;
    const char *function;
    ShownVariable *variables;
    size_t count;
    size_t total; // of parts, of which only the first are listed; otherwise 0
};

typedef struct {
    const char *name;
    const char *text;
} FrameArgument;

typedef struct {
    const char *function;
    Place place;
    bool is_library; // it is in the toolkit's headers
    const FrameArgument *arguments;
    size_t argument_count;
} BacktraceFrame;

typedef struct {
    const GError *error;
    const BacktraceFrame *frames; // the innermost first
    size_t count;
} BacktraceReply;

typedef struct {
    const char *text;
    Place place;
    const char *const *labels;
    size_t label_count;
} ListedInstruction;

typedef struct {
    const GError *error;
    size_t present; // the index of the instruction that runs next
    const ListedInstruction *instructions;
    size_t count;
} PtxReply;

// Memory

// An array, or an allocation seen as one.
typedef struct {
    const char *name;
    const char *space; // "shared", "heap" and so on
    const char *element;
    int64_t address;
    int64_t count;
    int64_t width; // the elements in a row; 0 if that is not known
    bool is_shared;
    bool is_freed;
} ArrayShape;

typedef struct {
    ArrayShape shape;
    const char *expression;
    int64_t size, written; // in bytes
    bool is_touched;       // by this line, or by the last call
    Place allocated_at, freed_at;
} ListedArray;

typedef struct {
    const GError *error;
    const ListedArray *arrays;
    size_t count;
} ArraysReply;

typedef struct {
    int64_t index;
    const char *text;
    const char *expression;
    const char *marks; // letters, such as "w" for just written
} ArrayCell;

typedef struct {
    const GError *error;
    ArrayShape shape;
    int64_t origin;          // the cell that a pointer points to
    int64_t lowest, highest; // the range of cells, widened to take in out-of-bounds accesses
    bool has_focus;
    int64_t focus; // the cell that the focused thread touches
    const ArrayCell *cells;
    size_t count;
} CellsReply;

typedef struct {
    int64_t lane;
    int64_t address;
    const char *text; // "d_in[64]"
    const char *name; // "d_in"
    int64_t index;
    bool is_out_of_bounds;
    int64_t sector;     // in global memory
    int64_t bank, word; // in shared memory
    bool is_shared;     // a generic pointer may lead each lane to a different kind of memory
} LaneAccess;

typedef struct {
    const char *kind; // "read", "write" or "atomic"
    bool is_shared;
    int64_t size;
    int64_t sectors, fewest_sectors; // in global memory
    int64_t degree;                  // of a bank conflict; 1 for none
    const LaneAccess *lanes;         // at least one
    size_t lane_count;
} WarpAccess;

typedef struct {
    const GError *error;
    Place place;
    bool is_previous; // the present line has none, and these are from the line before
    const WarpAccess *accesses;
    size_t count;
} AccessesReply;

// What the full screen shows at every stop in a kernel.
typedef struct {
    VariablesReply variables;
    BacktraceReply backtrace;
    ThreadsReply threads;
    ArraysReply arrays;
} KernelOverview;
