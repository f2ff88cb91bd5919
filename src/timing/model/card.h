// The measured properties of a GPU, which are all the constants that the time model has. The H100's
// are in h100.txt, and benchmarks/timing/card/ measures any other card's.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "wire/timing.h"

// Names a file whose properties take the place of the H100's.
#define CARD_VARIABLE "CUDALAB_CARD"

// What every card since Volta has in common.
enum { SECTOR_SIZE = 32, LINE_SIZE = 128, SECTORS_PER_LINE = 4, SCHEDULERS = 4 };

enum { MOST_CURVE_POINTS = 24 };

// A property that was measured at several sizes, in rising order.
typedef struct {
    uint32_t count;
    double sizes[MOST_CURVE_POINTS];
    double values[MOST_CURVE_POINTS];
} Curve;

// Between two points it is a straight line. Past the last, it grows in proportion to the size.
double curve_at(const Curve *curve, double size);

typedef enum {
    OPERATION_NONE,
#define OPERATION(constant, property, pipe, instructions) OPERATION_##constant,
#include "timing/model/operations.def"
#undef OPERATION
    OPERATION_COUNT
} MachineOperation;

typedef struct {
    double rate;    // warps a cycle, on one multiprocessor
    double latency; // cycles
    TimeTerm pipe;
    double instructions;
} OperationCost;

typedef struct {
#define PROPERTY(field, name) double field;
#define CURVE(field, prefix) Curve field;
#include "timing/model/properties.def"
#undef PROPERTY
#undef CURVE
    OperationCost operations[OPERATION_COUNT];

    // These follow from the others.
    double cycle;      // nanoseconds
    double issue_rate; // instructions a cycle, on one multiprocessor
    double l2_kept;    // the bytes that can pass through L2 before a line is evicted
} Card;

// The H100's properties, but for those that `text` has; it may be NULL. Returns false if a line of
// it is not `NAME VALUE UNIT ...` with a positive value.
bool card_parse(Card *card, const char *text, GError **error);
