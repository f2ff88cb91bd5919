// Numbers and characters as C writes them.
#pragma once

#include "debugger/expr/value.h"

// How far the number or the character that starts the text goes; 0 if none does.
size_t literal_length(const char *text);

// False if it is not well formed, or too large.
bool literal_read(const char *text, Value *value);
