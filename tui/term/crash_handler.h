// Restores the terminal when the program crashes, and then lets the signal end the program.
#pragma once

// Remembers the terminal's present modes, and `restore_codes`, the control codes that leave the
// screen.
void crash_handler_install(const char *restore_codes);
void crash_handler_remove(void);
