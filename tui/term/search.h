// Searching the page on show. Case matters only if the pattern has a capital.
#pragma once

#include "tui/term/pager.h"
#include "tui/term/terminal.h"

typedef struct {
    GString *pattern; // empty when there is no search
    bool typing;      // keys go to the pattern
    size_t origin;    // where the reader was when the search began
    size_t row;       // of the current match, or NO_ROW
} PageSearch;

void search_begin(PageSearch *search, const Pager *pager);
void search_end(PageSearch *search);

// Edits the pattern, and moves to its first match as it grows.
void search_type(PageSearch *search, Pager *pager, Key key);

// Moves to the next match in a direction, going round at the end.
void search_again(PageSearch *search, Pager *pager, int direction);

// Marks the matches in a line.
void search_mark(const PageSearch *search, Line *line);

// Adds "2 of 5", "5 found" or "no match", counting lines.
void search_add_count(Line *line, const PageSearch *search, const Pager *pager);
