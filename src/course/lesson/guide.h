// A guided stop: the moment that explains a lesson's step, and what to look at there. It is the
// `guide` of a step in lesson.yaml.
#pragma once

#include "course/lesson/document.h"
#include "debugger/session/start_location.h"

// The things that the debugger can show of a moment.
typedef enum {
    SIGHT_VALUES,
    SIGHT_LANES,
    SIGHT_THREADS,
    SIGHT_ARRAY,
    SIGHT_ACCESS,
    SIGHT_CALLS,
    SIGHT_FINDINGS,
    SIGHT_PTX,
    SIGHT_POINTS,
    SIGHT_COUNT
} Sight;

// How to read memory as a grid. A NULL or a 0 leaves the choice to the array's own type.
typedef struct {
    const char *expression;
    const char *element;
    unsigned width;  // the elements from one row to the next, or from one column to the next
    bool by_columns; // as cuBLAS reads it
    bool in_hex;
} ArrayChoice;

enum { WIDEST_ARRAY = 1000 * 1000 * 1000 };

// Its strings are interned, so it is copied freely and never freed.
typedef struct {
    const char *says; // NULL where a step has no guide
    unsigned case_number;
    Landing landing;
    Sight sight;
    ArrayChoice array;
} Guide;

// `value` may be absent.
Guide guide_read(Value value, unsigned case_count);
