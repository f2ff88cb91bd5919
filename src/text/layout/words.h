// Compares lines of code word by word, to pair each changed line with what it became and to mark
// the words that differ.
#pragma once

#include "text/layout/line.h"

// A summary of a line's words, for comparing every line of a change with every other.
uint64_t words_signature(const Line *line);

// From 0, for lines with too little in common to be versions of each other, to 100.
uint32_t words_similarity(uint64_t before, uint64_t after);

void words_mark_changes(Line *before, Line *after);
