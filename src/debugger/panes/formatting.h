// Pieces of text that several of the debugger's panes use.
#pragma once

#include "debugger/session/replies.h"
#include "text/layout/page.h"

// Shows a reply's error if it has one, and returns whether it has.
bool show_query_error(Page *page, const GError *error);

// Adds a value as a crowded table has it: a pointer without its "(of 25 ints)", and at most
// `widest` columns.
void add_brief_value(Line *line, Foreground foreground, const char *text, int widest);

// Adds the numbers of a mask's bits as "0–3, 7".
void add_ranges(Line *line, Foreground foreground, uint32_t mask);

// Adds lines of one width, as many to a row as fit.
void show_in_columns(Page *page, int indent, const Page *items);

// Adds the `expression` of a cell, or "name[index]" if that starts with a cast.
void add_cell_name(Line *line, Foreground foreground, const char *expression, const char *name,
                   int64_t index);
