// Runs a grid: starts its blocks in order, and then the grids that its threads have launched.
#pragma once

#include "sim/core/grid.h"

// Runs the grid and all that it launches, or as much as comes before a fault.
void grid_run(Grid *grid);
