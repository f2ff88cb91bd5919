// What becomes of the value of the load that a warp is running, as far as the text after it shows.
// Correct programs do load words that nothing wrote, and then throw them away.
#pragma once

#include "sim/core/warp.h"

typedef enum {
    VALUE_USED,
    VALUE_SELECTED, // it is only one arm of a select, as where the optimiser has hoisted the load
    VALUE_CONDITIONAL, // it is used only under a condition
    VALUE_SHUFFLED,    // a shuffle follows, which may never bring it to a lane that matters
} ValueUse;

// Whether the values are only stored again or passed on in a struct, and never computed with.
bool load_only_copies(const Warp *warp);

ValueUse load_value_use(const Warp *warp);
