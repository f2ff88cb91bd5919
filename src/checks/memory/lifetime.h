// What the checks on freed memory share.
#pragma once

// For a use that may come after cudaFreeAsync.
extern const char ASYNC_FREE_REPAIR[];
