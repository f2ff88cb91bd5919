// cp.async. A copy reads its source when it is issued, and reaches shared memory only when its
// thread waits for it, so a missing wait leaves stale data.
#pragma once

#include "sim/core/warp.h"

// Forgets the copies that the warp's threads never waited for.
void async_copies_drop(Warp *warp);
