// Puts the terminal right when the program crashes, before the crash takes its course.
#pragma once

// Remembers the terminal's present modes, and `restore_codes`, the control codes that leave the
// screen.
void crash_handler_install(const char *restore_codes);
void crash_handler_remove(void);
