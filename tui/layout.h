// Lays out the screen, from the top: the header, the view's page and notes, and the footer.
#pragma once

#include "tui/frame.h"

// Brings the current view's page up to date for this size on the way. The caller frees the frame.
Frame *lay_out(App *app, Size size);

void lay_out_header(Frame *frame, const App *app);
void lay_out_body(Frame *frame, App *app, int height);
void lay_out_footer(Frame *frame, const App *app);
