// The byte-order mark that Windows' editors and spreadsheets put at the start of a text file.
#pragma once

#include <stddef.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF" // in UTF-8

// How many bytes to skip at the start of UTF-8 text: those of the mark, or 0.
size_t byte_order_mark_size(const char *bytes, size_t size);

// "UTF-16LE" or "UTF-16BE" if the text starts with that encoding's mark; otherwise NULL.
const char *byte_order_mark_utf16(const char *bytes, size_t size);
