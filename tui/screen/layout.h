// Lays out the screen, from the top: the header, the view's page and notes, and the footer.
#pragma once

#include "tui/state/app.h"
#include "tui/term/frame.h"

// Brings the current view's page up to date for this size on the way. The caller frees the frame.
ScreenFrame *lay_out(App *app, Size size);

void lay_out_header(ScreenFrame *frame, const App *app);
void lay_out_body(ScreenFrame *frame, App *app, int height);
void lay_out_footer(ScreenFrame *frame, const App *app);

// The debugger's own header and body.
void lay_out_debug_header(ScreenFrame *frame, const App *app);
void lay_out_debug_body(ScreenFrame *frame, App *app, int height);

// Writes a view's page if it is out of date, and returns the row to scroll to, or NO_ROW.
size_t refresh_pane(App *app, ViewId id, int width);

// Fills an empty line with row `y` of the visible part of that page. Of its two margins, the left
// has the cursor and the right the scroll bar.
void add_pane_row(Line *row, const App *app, ViewId view, int y, int margin);
