#include "tui/term/frame.h"

enum { ROOMY_WIDTH = 90, TALL_HEIGHT = 30 };

typedef struct {
    int row;
    int start;
    int end;
    ClickAction act;
    int argument;
} Hotspot;

ScreenFrame *frame_new(Size size) {
    ScreenFrame *frame = g_new(ScreenFrame, 1);
    *frame = (ScreenFrame){.screen = page_new(size.width),
                           .height = size.height,
                           .margin = size.width >= ROOMY_WIDTH ? 2 : 1,
                           .tall = size.height >= TALL_HEIGHT,
                           .hotspots = g_array_new(FALSE, FALSE, sizeof(Hotspot))};
    return frame;
}

void frame_free(ScreenFrame *frame) {
    page_free(frame->screen);
    g_array_unref(frame->hotspots);
    g_free(frame);
}

int frame_width(const ScreenFrame *frame) {
    return frame->screen->width - 2 * frame->margin;
}

Line *frame_add_row(ScreenFrame *frame) {
    Line *row = page_add(frame->screen);
    line_pad(row, frame->margin);
    return row;
}

void frame_add_hotspot(ScreenFrame *frame, int start, int end, ClickAction act, int argument) {
    const Hotspot hotspot = {(int)page_length(frame->screen) - 1, start, end, act, argument};
    g_array_append_val(frame->hotspots, hotspot);
}

bool frame_click(const ScreenFrame *frame, App *app, int row, int column) {
    for (size_t i = 0; i < frame->hotspots->len; i++) {
        const Hotspot *hotspot = &g_array_index(frame->hotspots, Hotspot, i);
        if (hotspot->row == row && column >= hotspot->start && column < hotspot->end) {
            hotspot->act(app, hotspot->argument);
            return true;
        }
    }
    return false;
}
