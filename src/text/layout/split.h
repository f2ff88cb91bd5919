// Walks the lines of a text without copying them, however it was saved: LF or CRLF, with or
// without a byte-order mark or a last newline.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *text; // the current line, without its ending
    size_t size;
    const char *rest;
    const char *end;
} Splitter;

//     for (Splitter lines = split_lines(bytes, size); split_next(&lines);)
Splitter split_lines(const char *bytes, size_t size);
bool split_next(Splitter *splitter);
