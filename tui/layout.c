#include "tui/layout.h"

enum { LEAST_WIDTH = 60, LEAST_HEIGHT = 12 };

Frame *lay_out(App *app, Size size) {
    // Even unseen, the pages are kept as a small screen would have them, so that keys stay safe.
    Frame *frame = frame_new((Size){MAX(size.width, LEAST_WIDTH), MAX(size.height, LEAST_HEIGHT)});
    lay_out_header(frame, app);
    const int footer_height = frame->tall ? 2 : 1;
    lay_out_body(frame, app, frame->height - (int)page_length(frame->screen) - footer_height);
    if (frame->tall)
        frame_add_row(frame);
    lay_out_footer(frame, app);
    if (size.width >= LEAST_WIDTH && size.height >= LEAST_HEIGHT)
        return frame;

    frame_free(frame);
    frame = frame_new(size);
    page_sayf(frame->screen, INK_PLAIN, "This window is too small: cudalab needs %d×%d. Q quits.",
              LEAST_WIDTH, LEAST_HEIGHT);
    return frame;
}
