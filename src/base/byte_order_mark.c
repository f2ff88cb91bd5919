#include "base/byte_order_mark.h"

#include <stdbool.h>
#include <string.h>

static bool starts_with(const char *bytes, size_t size, const char *mark) {
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

size_t byte_order_mark_size(const char *bytes, size_t size) {
    return starts_with(bytes, size, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
}

const char *byte_order_mark_utf16(const char *bytes, size_t size) {
    if (starts_with(bytes, size, "\xFF\xFE"))
        return "UTF-16LE";
    return starts_with(bytes, size, "\xFE\xFF") ? "UTF-16BE" : NULL;
}
