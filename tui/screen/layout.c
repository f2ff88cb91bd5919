#include "tui/screen/layout.h"

enum { LEAST_WIDTH = 60, LEAST_HEIGHT = 12, NOTICE_ROWS = 3 };

static Page *notice_of(App *app, int width) {
    Workspace *workspace = app_workspace(app);
    for (char *text = NULL; workspace != NULL && (text = workspace_take_notice(workspace));
         g_free(text))
        app_tell(app, "%s", text);
    Page *notice = page_new(width);
    g_autoptr(Line) lead = line_of(FG_WARNING_STRONG, "! ");
    if (app->notice->len > 0)
        page_say_under(notice, lead, FG_WARNING, app->notice->str);
    g_ptr_array_set_size(notice->lines, MIN((int)page_length(notice), NOTICE_ROWS));
    return notice;
}

ScreenFrame *lay_out(App *app, Size size) {
    // Even unseen, the pages are kept as a small screen would have them, so that keys stay safe.
    ScreenFrame *frame =
        frame_new((Size){MAX(size.width, LEAST_WIDTH), MAX(size.height, LEAST_HEIGHT)});
    (app->debugger != NULL ? lay_out_debug_header : lay_out_header)(frame, app);
    g_autoptr(Page) notice = notice_of(app, frame_width(frame));
    const int footer_height = (frame->tall ? 2 : 1) + (int)page_length(notice);
    const int height = frame->height - (int)page_length(frame->screen) - footer_height;
    (app->view >= VIEW_CODE ? lay_out_debug_body : lay_out_body)(frame, app, height);
    if (frame->tall)
        frame_add_row(frame);
    for (size_t i = 0; i < page_length(notice); i++)
        line_append(frame_add_row(frame), page_line(notice, i));
    lay_out_footer(frame, app);
    if (size.width >= LEAST_WIDTH && size.height >= LEAST_HEIGHT)
        return frame;

    frame_free(frame);
    frame = frame_new(size);
    page_sayf(frame->screen, FG_PLAIN, "This window is too small: cudalab needs %d×%d. Q quits.",
              LEAST_WIDTH, LEAST_HEIGHT);
    return frame;
}
