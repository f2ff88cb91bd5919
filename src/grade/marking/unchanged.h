// Whether an attempt is still the program that was handed out.
#pragma once

#include "course/lesson/attempt.h"

// Whether two sources have the same flags and differ only in comments and spacing.
bool sources_are_alike(const char *first, const char *second);

// The same for two attempts and the files that go with them.
bool attempts_are_alike(const Attempt *attempt, const Attempt *given);
