// Pages as bytes for a stream: with ANSI colours for a terminal, and plain for anything else.
// The strings that are returned belong to the caller.
#pragma once

#include "text/layout/page.h"

typedef struct {
    bool colour;  // without it, a row of ^ points at each wrong value
    bool unicode; // without it, everything is ASCII
    int width;
} PagePrinter;

// What suits a descriptor, given the locale, NO_COLOR, TERM and COLUMNS. Call setlocale first.
PagePrinter printer_for(int descriptor);

// Whether the user has asked for no colour, with NO_COLOR.
bool no_color_is_set(void);

char *print_page(const PagePrinter *printer, const Page *page);

// Untrusted text of any size, such as a program's whole output: safe, and otherwise as it was.
char *print_untrusted(const PagePrinter *printer, const char *bytes, size_t size);
