// A window onto a page: scrolling, and a cursor if the page has lines to stop on. Rows are indices
// into the page; its pinned heads never scroll, and are the frame's to draw.
#pragma once

#include "text/layout/page.h"

#define NO_ROW SIZE_MAX

typedef bool (*LineTest)(const Line *line);

typedef struct {
    Page *page;       // owned
    LineTest is_stop; // NULL for a page with no cursor
    int height;
    size_t top;
    size_t anchor; // a row that was jumped to may stay at the top, however near the end it is
    size_t cursor; // NO_ROW if there is nowhere to stop
    int pan;       // columns hidden on the left
} Pager;

// Both take ownership of `page`. pager_load starts at its top. pager_reload is for the same content
// laid out afresh, and keeps the reader's place.
void pager_load(Pager *pager, Page *page, LineTest is_stop);
void pager_reload(Pager *pager, Page *page);
void pager_clear(Pager *pager);

void pager_set_height(Pager *pager, int height);

// The line under the cursor, or NULL; and whether a row is that line or its continuation.
const Line *pager_selected(const Pager *pager);
bool pager_is_selected(const Pager *pager, size_t row);

// Moves the cursor by one stop, or the page by one row where there is no stop to go to.
void pager_step(Pager *pager, int direction);

// Moves the page, and the cursor with it.
void pager_scroll(Pager *pager, int rows);

void pager_pan(Pager *pager, int columns);
int pager_overhang(const Pager *pager); // how far the widest visible line passes the right edge

// Puts the cursor on `row`, if that is a stop or continues one.
bool pager_select(Pager *pager, size_t row);

// Brings `row` into view with what surrounds it, and selects it. A page with no cursor puts the
// row at its top.
void pager_jump(Pager *pager, size_t row);

// Where the reader is: at the cursor, or else at the top.
size_t pager_place(const Pager *pager);

// The first row after `row` in a direction that passes a test, or NO_ROW.
size_t pager_find(const Pager *pager, size_t row, int direction, LineTest test);

// The first row that links to a source line, or NO_ROW.
size_t pager_find_link(const Pager *pager, Side side, Link link);
