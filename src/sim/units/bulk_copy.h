// cp.async.bulk, between global and shared memory. It is done at once, so one that nothing waits
// for shows as a race and not as stale data.
#pragma once

#include "sim/decode/decoder.h"

void bulk_copy_decode(Decoder *decoder);
