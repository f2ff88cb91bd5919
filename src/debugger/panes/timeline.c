#include "debugger/panes/timeline.h"

#include <inttypes.h>

#include "text/reports/calls.h"
#include "text/reports/outcome.h"

enum { MARGIN = 8 };

// A call or a grid; the other is NULL.
typedef struct {
    const Call *call;
    const GridEntry *grid;
} TimelineRow;

static GArray *rows_of(const RunResult *run, const GArray *grids) {
    GArray *all =
        g_array_sized_new(FALSE, FALSE, sizeof(TimelineRow), run->calls->len + grids->len);
    for (guint call = 0, grid = 0; call < run->calls->len || grid < grids->len;) {
        TimelineRow next = {0};
        if (grid < grids->len &&
            MIN(g_array_index(grids, GridEntry, grid).calls_before, run->calls->len) <= call)
            next.grid = &g_array_index(grids, GridEntry, grid++);
        else
            next.call = &g_array_index(run->calls, Call, call++);
        g_array_append_val(all, next);
    }
    return all;
}

static bool is_present(TimelineRow row, const Stop *stop) {
    if (stop->kernel != NULL)
        return row.grid != NULL && row.grid->number == stop->grid;
    if (row.call == NULL)
        return false;
    // Queued work runs at a time of its own, which has only the place of its call.
    return stop->call != NULL ? row.call == stop->call : place_equal(row.call->place, stop->place);
}

static void add_returned_call(Line *line, const Call *call, size_t number, int width) {
    if (call->place.line > 0)
        line_addf(line, FG_FAINT, "%*u", MARGIN - 3, call->place.line);
    line_pad(line, MARGIN);
    add_call(line, call);
    g_autoptr(Line) status = line_new();
    line_addf(status, FG_FAINT, "#%zu ", number);
    line_add(status, call->failed ? FG_BAD_STRONG : FG_GOOD,
             call->status == 0 ? "ok" : call->status_name);
    line_justify(line, status, width);
    line->subjects[SIDE_LEFT] = call;
}

static void add_grid(Line *line, const GridEntry *grid, const char *main_file) {
    line_pad(line, MARGIN + (grid->is_child ? 2 : 0));
    line_add(line, FG_RULE, "↳ ");
    line_addf(line, FG_CUDA, "%s runs", grid->kernel);
    line_addf(line, FG_FAINT, ", as grid %" PRIu64, grid->number);
    if (grid->is_child) {
        line_add(line, FG_FAINT, ", launched by a kernel");
    } else if (grid->launch != NULL && grid->launch->place.line > 0) {
        line_add(line, FG_FAINT, ", launched at ");
        add_place(line, FG_FAINT, grid->launch->place, main_file);
    }
    line->subjects[SIDE_RIGHT] = grid;
}

static void show_left_out(Page *page, size_t count, const char *when) {
    if (count == 0)
        return;
    Line *line = page_add(page);
    line_pad(line, MARGIN);
    line_add(line, FG_FAINT, "… ");
    line_add_count(line, FG_FAINT, count);
    line_addf(line, FG_FAINT, " %s", when);
}

void show_timeline(Page *page, const RunResult *run, const GArray *grids, const Stop *stop,
                   size_t reach) {
    g_autoptr(GArray) all = rows_of(run, grids);
    size_t present = 0;
    while (present < all->len && !is_present(g_array_index(all, TimelineRow, present), stop))
        present++;
    const size_t middle = present == all->len && stop->time == 0 ? 0 : present;
    const size_t first = middle - MIN(middle, reach);
    const size_t end = MIN(middle + reach + 1, all->len);

    const char *main_file = run_result_only_file(run);
    show_left_out(page, first, "earlier");
    for (size_t i = first; i < end; i++) {
        const TimelineRow row = g_array_index(all, TimelineRow, i);
        Line *line = page_add(page);
        line->landmark = i == present;
        line_add(line, FG_KEY, i == present ? "▶ " : "  ");
        if (row.call != NULL)
            add_returned_call(line, row.call,
                              (size_t)(row.call - (const Call *)run->calls->data) + 1, page->width);
        else
            add_grid(line, row.grid, main_file);
        line_clip(line, page->width);
    }
    show_left_out(page, all->len - end, "later");
}
