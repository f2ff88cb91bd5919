// One whole screen, ready to draw: its rows, and what a click on each part of it does.
#pragma once

#include "tui/term/terminal.h"

typedef struct App App;

typedef void (*ClickAction)(App *app, int argument);

typedef struct {
    Page *screen;
    int height;
    int margin; // columns left free at each side
    bool tall;  // there is room for the step's symptom, and for empty rows
    GArray *hotspots;
} ScreenFrame;

ScreenFrame *frame_new(Size size);
void frame_free(ScreenFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScreenFrame, frame_free)

// The width between the margins.
int frame_width(const ScreenFrame *frame);

// Adds a row, begun with the left margin.
Line *frame_add_row(ScreenFrame *frame);

// Makes the columns from `start` up to `end` of the last row respond to a click.
void frame_add_hotspot(ScreenFrame *frame, int start, int end, ClickAction act, int argument);

// Returns whether there is a hotspot there.
bool frame_click(const ScreenFrame *frame, App *app, int row, int column);
