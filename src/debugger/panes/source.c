#include "debugger/panes/source.h"

#include <string.h>

#include "text/layout/listing.h"
#include "text/layout/syntax.h"
#include "text/reports/outcome.h"

enum { HANG = 4, NOTE_GAP = 2 };

static const char *sign_of(const Point *point) {
    return !point->is_enabled ? "○" : point->condition != NULL ? "◐" : "●";
}

static const char *margin_sign(const MarkedSource *source, Place place) {
    for (guint i = 0; source->points != NULL && i < source->points->len; i++) {
        const Point *point = g_ptr_array_index(source->points, i);
        if (point->kind == POINT_BREAK && place_equal(point->place, place))
            return sign_of(point);
    }
    for (guint i = 0; source->run != NULL && i < source->run->findings->len; i++)
        if (place_equal(g_array_index(source->run->findings, Finding, i).place, place))
            return "✗";
    return " ";
}

// "← warps 0–3", and how many threads that is if they are not all there. A block of one warp
// gets none, until that diverges.
static Line *warps_at(const ThreadsReply *threads, Place place) {
    uint32_t warps = 0;
    size_t present = 0;
    size_t whole = 0;
    bool waiting = true;
    const size_t thread_count = threads != NULL ? threads->thread_count : 0;
    for (size_t number = 0; threads != NULL && number < threads->warp_count; number++) {
        const WarpGroups *warp = &threads->warps[number];
        for (size_t i = 0; i < warp->count; i++) {
            const LaneGroup *group = &warp->groups[i];
            if (!place_equal(group->place, place) || group->status == LANE_NOT_BEGUN)
                continue;
            warps |= 1U << number;
            present += (size_t)__builtin_popcount(group->lanes);
            waiting &= group->status == LANE_AT_BARRIER;
        }
        if (warps >> number & 1)
            whole += MIN(thread_count - number * LANE_COUNT, LANE_COUNT);
    }

    Line *note = line_new();
    if (warps == 0 || (present == thread_count && thread_count <= LANE_COUNT))
        return note;
    const size_t count = (size_t)__builtin_popcount(warps);
    line_addf(note, FG_ACCENT, "← warp%s ", plural(count));
    add_ranges(note, FG_ACCENT, warps);
    if (waiting)
        line_addf(note, FG_ACCENT, " wait%s", count == 1 ? "s" : "");
    if (present < whole)
        line_addf(note, FG_FAINT, " (%zu lane%s)", present, plural(present));
    return note;
}

static void show_line(Page *page, const MarkedSource *source, Place place, Line *code, int margin) {
    const bool present = place_equal(source->present, place);
    g_autoptr(Line) lead = line_of(FG_BAD_STRONG, margin_sign(source, place));
    line_addf(lead, present ? FG_KEY : FG_FAINT, "%*u", margin - 2, place.line);
    line_add(lead, FG_KEY, present ? "▶ " : "  ");
    line_link(code, SIDE_LEFT, place.file, place.line);
    code->landmark = present;

    const size_t start = page_length(page);
    const int hang = MIN((int)line_indentation(code) + HANG, page->width / 3);
    page_wrap_hanging(page, lead, code, lead->width + hang);
    g_autoptr(Line) note = warps_at(source->threads, place);
    line_clip(note, page->width);
    Line *last = page_line(page, page_length(page) - 1);
    if (note->width > 0 && last->width + NOTE_GAP + note->width > page->width) {
        last = page_add(page);
        last->continues = true;
    }
    if (note->width > 0)
        line_justify(last, note, page->width);
    for (size_t i = start; present && i < page_length(page); i++) {
        line_pad(page_line(page, i), page->width);
        line_fill_background(page_line(page, i), BG_BAR);
    }
}

void show_marked_source(Page *page, const MarkedSource *source, uint32_t first, uint32_t last) {
    g_autoptr(Page) lines = page_new(0);
    show_cuda(lines, source->text);
    const int margin = listing_margin(page_length(lines));
    for (uint32_t number = MAX(first, 1); number <= MIN(last, page_length(lines)); number++)
        show_line(page, source, (Place){source->file, number}, page_line(lines, number - 1),
                  margin);
}

static void add_instruction(Line *line, const char *text, bool on_present_line) {
    const char *operands = strchrnul(*text == '@' ? strchrnul(text, ' ') + 1 : text, ' ');
    line_add_bytes(line, on_present_line ? FG_KEYWORD : FG_FAINT, text, (size_t)(operands - text));
    line_add(line, on_present_line ? FG_PLAIN : FG_FAINT, operands);
}

void show_ptx(Page *page, const PtxReply *reply, size_t reach) {
    enum { MARGIN = 8 };
    if (show_query_error(page, reply->error))
        return;
    const size_t present = reply->present;
    const Place present_place =
        present < reply->count ? reply->instructions[present].place : (Place){0};
    const size_t end = MIN(reply->count, present + reach + 1);
    Place former = {0};
    for (size_t i = present - MIN(present, reach); i < end; i++) {
        const ListedInstruction *instruction = &reply->instructions[i];
        for (size_t j = 0; j < instruction->label_count; j++)
            line_addf(page_add(page), FG_ACCENT, "%*s%s:", MARGIN - 2, "", instruction->labels[j]);
        const Place place = instruction->place;
        Line *line = page_add(page);
        if (place.line > 0 && !place_equal(place, former))
            line_addf(line, FG_FAINT, "%*u", MARGIN - 3, place.line);
        former = place;
        line_pad(line, MARGIN - 2);
        line_add(line, FG_KEY, i == present ? "▶ " : "  ");
        add_instruction(line, instruction->text, place_equal(place, present_place));
        line_clip(line, page->width);
        line->landmark = i == present;
    }
}

void show_points(Page *page, const GPtrArray *points, const char *main_file) {
    static const char *const actions[] = {[POINT_BREAK] = "break at",
                                          [POINT_WRITE] = "watch writes to",
                                          [POINT_READ] = "watch reads of",
                                          [POINT_ACCESS] = "watch reads and writes of"};
    for (guint i = 0; i < points->len; i++) {
        const Point *point = g_ptr_array_index(points, i);
        g_autoptr(Line) lead = line_of(FG_BAD_STRONG, sign_of(point));
        line_addf(lead, FG_FAINT, "%2u ", point->number);
        g_autoptr(Line) line = line_new();
        line->subjects[SIDE_LEFT] = point;
        line_addf(line, FG_PLAIN, "%s ", actions[point->kind]);
        if (point->kind == POINT_BREAK)
            add_place(line, FG_ACCENT, point->place, main_file);
        else
            line_add(line, FG_CODE, point->expression);
        if (point->condition != NULL) {
            line_add(line, FG_PLAIN, " if ");
            line_add(line, FG_CODE, point->condition);
        }
        line_add(line, FG_FAINT, point->is_enabled ? "" : "  (off)");
        page_wrap(page, lead, line);
    }
}
