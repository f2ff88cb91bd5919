// Folds a run's calls, however many, into the rows of a list that a person can read.
#pragma once

#include "run/result/result.h"

typedef enum {
    ROW_CALL,
    ROW_FIRST_FAILURE,
    ROW_GAP,  // calls that are left out
    ROW_STOP, // where a program stopped that did not exit
} RowKind;

// A row's part in a loop of several calls, which all share one count.
typedef enum { LOOP_NONE, LOOP_FIRST, LOOP_MIDDLE, LOOP_LAST } LoopPart;

typedef struct {
    RowKind kind;
    const Call *call; // the first of those it stands for; NULL in a gap, and perhaps in a stop
    uint64_t count;
    LoopPart loop;
    bool varies; // the calls that it stands for have different arguments
} CallRow;

enum { MAX_CALL_ROWS = 504 };

// Returns an array of CallRow, which points into `run`. The counts of all but a stop add up to
// the calls that were made, and the first failure has a row to itself. The caller frees it.
GArray *fold_calls(const RunResult *run);
