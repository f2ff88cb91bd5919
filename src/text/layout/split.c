#include "text/layout/split.h"

#include <string.h>

#include "base/byte_order_mark.h"

Splitter split_lines(const char *bytes, size_t size) {
    if (size == 0)
        return (Splitter){0};
    return (Splitter){.rest = bytes + byte_order_mark_size(bytes, size), .end = bytes + size};
}

bool split_next(Splitter *splitter) {
    if (splitter->rest == splitter->end)
        return false;
    const char *start = splitter->rest;
    const char *newline = memchr(start, '\n', (size_t)(splitter->end - start));
    const char *stop = newline != NULL ? newline : splitter->end;
    splitter->rest = newline != NULL ? newline + 1 : stop;
    if (stop > start && stop[-1] == '\r')
        stop--;
    splitter->text = start;
    splitter->size = (size_t)(stop - start);
    return true;
}
