// Queries about the program's state at a session's stop. This module alone knows their JSON.
#pragma once

#include "debugger/session/replies.h"
#include "debugger/session/session.h"

// Sends queries, and owns all that their replies point to. File names belong to the session.
typedef struct DebugQueries DebugQueries;

DebugQueries *debug_queries_new(DebugSession *session);
void debug_queries_free(DebugQueries *queries);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DebugQueries, debug_queries_free)

// Returns whether a reply's `error` is NULL, and otherwise copies it to `error`.
bool debug_reply_ok(const GError *reply_error, GError **error);

typedef struct {
    const char *text;
    size_t frame;       // of the backtrace, in which its names are looked up
    const char *format; // one of gdb's letters, such as "x"; or NULL
} QueryExpression;

ValueReply debug_query_value(DebugQueries *queries, QueryExpression expression);
ValueReply debug_query_type(DebugQueries *queries, QueryExpression expression); // reads no memory
LanesReply debug_query_lanes(DebugQueries *queries, QueryExpression expression);
LocateReply debug_query_locate(DebugQueries *queries, QueryExpression expression);

// Only parses the expression, and returns what is wrong with it, or NULL.
const GError *debug_query_syntax(DebugQueries *queries, const char *expression);

// What the function returns. The text is "" unless the thread is at its `ret`.
ValueReply debug_query_result(DebugQueries *queries);

VariablesReply debug_query_variables(DebugQueries *queries, size_t frame);

// Fills in the variable's `parts`, and returns them.
VariablesReply *debug_query_parts(DebugQueries *queries, ShownVariable *variable, size_t frame);

// Evaluates an array of strings, and lists them as variables of the kind SHOWN_PINNED.
VariablesReply debug_query_pinned(DebugQueries *queries, const GPtrArray *expressions,
                                  size_t frame);

// A row for each variable of the lists that can differ from lane to lane.
LaneTable debug_query_lane_table(DebugQueries *queries, const VariablesReply *lists,
                                 size_t list_count, size_t frame);

BacktraceReply debug_query_backtrace(DebugQueries *queries);
ThreadsReply debug_query_threads(DebugQueries *queries);
PtxReply debug_query_ptx(DebugQueries *queries, size_t frame);
ArraysReply debug_query_arrays(DebugQueries *queries);
AccessesReply debug_query_accesses(DebugQueries *queries);

// Four queries at once, which is quicker since the run is replayed only once.
KernelOverview debug_query_overview(DebugQueries *queries, size_t frame);

// The cells from `first` on, in rows that start `stride` cells apart.
typedef struct {
    int64_t first;
    int64_t rows, columns;
    int64_t stride;
} CellRectangle;

// `element` is a type to read the bytes as, or NULL. An empty rectangle fetches only the shape.
CellsReply debug_query_cells(DebugQueries *queries, QueryExpression array, const char *element,
                             CellRectangle rectangle);
