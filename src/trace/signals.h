// Reports where the program is when it crashes, or when the tool stops it at a limit.
#pragma once

// Call it once, on the main thread. A handler that the program installs later replaces this one.
void signals_watch(void);
