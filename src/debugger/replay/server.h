// The replay server: the process that serves the tool's requests about a history, by giving jobs to
// workers. It outlives the program, however that ends.
#pragma once

#include <stdint.h>

// Reads the tool's settings for the history, and starts the server, which takes ownership of the
// socket. Returns the number of the first call to record.
uint64_t replay_server_start(void);
