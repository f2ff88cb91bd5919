// The order among a grid and its descendants, which dynamic parallelism launches.
#pragma once

#include "checks/order/state.h"

// The caller owns the first reference. `parent` is NULL for the host's launch.
GridOrder *grid_order_new(GridOrder *parent);
void grid_order_unref(GridOrder *grid);

static inline GridOrder *grid_order_ref(GridOrder *grid) {
    grid->references++;
    return grid;
}

// A number for the stream that a thread has launched a child into, the same for each child that
// must wait for the one before.
uint64_t child_stream(const ChildLaunch *launch, const BlockOrder *block, Tick now);

// Whether all of `earlier`, which has already run, must end before `later` starts.
bool grid_precedes(const GridOrder *earlier, const GridOrder *later);

bool grid_descends_from(const GridOrder *grid, const GridOrder *ancestor);
