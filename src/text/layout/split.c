#include "text/layout/split.h"

#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

Splitter split_lines(const char *bytes, size_t size) {
    if (size == 0)
        return (Splitter){0};
    const size_t mark = strlen(BYTE_ORDER_MARK);
    const bool marked = size >= mark && memcmp(bytes, BYTE_ORDER_MARK, mark) == 0;
    return (Splitter){.rest = marked ? bytes + mark : bytes, .end = bytes + size};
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
