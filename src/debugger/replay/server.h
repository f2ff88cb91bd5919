// The process that answers the tool's requests about a history, by setting replays to work. It
// outlives the program, however that ends.
#pragma once

#include <stdint.h>

// Reads what the tool wants of the history, and starts the archivist, which takes the socket with
// it. Returns the number of the first call to record.
uint64_t archivist_start(void);
