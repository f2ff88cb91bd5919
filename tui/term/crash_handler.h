// Puts the terminal right when the program crashes, before the crash takes its course.
#pragma once

// Remembers the terminal's present modes, and `farewell`, the control codes that leave the screen.
void rescue_arm(const char *farewell);
void rescue_disarm(void);
