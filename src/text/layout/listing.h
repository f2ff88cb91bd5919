// Numbered lines, alone or as a diff: the layout that sources and outputs share.
#pragma once

#include "text/layout/page.h"

// A line of a listing. With a number of 0 it is a note, such as that lines are left out.
typedef struct {
    const Line *text; // NULL where a side has no line
    size_t number;
} ListingLine;

typedef struct {
    ListingLine entries[SIDE_COUNT];
    bool changed;
} DiffRow;

// How many columns the numbers up to `last_number` and the sign of a change take.
int listing_margin(size_t last_number);

// Adds one entry. What does not fit goes on below, indented.
void show_entry(Page *page, int margin, ListingLine entry);

// `rows` is an array of DiffRow. Each change is a landmark.
void show_rows_side_by_side(Page *page, int margin, int left_width, const GArray *rows);
void show_rows_unified(Page *page, int margin, const GArray *rows);

// Adds a row to an array of DiffRow. An added line moves up beside a removed line that has no
// partner, so that a rewritten passage is no longer than its longer side.
void diff_rows_add(GArray *rows, DiffRow row);
