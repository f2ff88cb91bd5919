#include "debugger/panes/stop.h"

#include "text/reports/calls.h"
#include "text/reports/outcome.h"

// In as many dimensions as the size has.
static void add_index(Line *line, const char *name, const uint32_t index[3], const uint32_t size[3],
                      bool with_size) {
    const int dimensions = size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1;
    line_addf(line, FG_FAINT, "  %s ", name);
    line_add(line, FG_STRONG, dimensions > 1 ? "(" : "");
    for (int axis = 0; axis < dimensions; axis++)
        line_addf(line, FG_STRONG, "%s%u", axis > 0 ? "," : "", index[axis]);
    line_add(line, FG_STRONG, dimensions > 1 ? ")" : "");
    for (int axis = 0; with_size && axis < dimensions; axis++)
        line_addf(line, FG_FAINT, "%s%u", axis > 0 ? "×" : " of ", size[axis]);
}

typedef enum { DETAIL_INDICES, DETAIL_WARP, DETAIL_SIZES } FocusDetail;

static Line *focus_of(const Stop *stop, FocusDetail detail) {
    Line *focus = line_new();
    add_index(focus, "block", stop->block, stop->grid_size, detail >= DETAIL_SIZES);
    add_index(focus, "thread", stop->thread, stop->block_size, detail >= DETAIL_SIZES);
    if (detail >= DETAIL_WARP)
        line_addf(focus, FG_FAINT, "  warp %u lane %u", stop_rank(stop) / LANE_COUNT,
                  stop_rank(stop) % LANE_COUNT);
    return focus;
}

static void add_kernel(Line *line, const Stop *stop, int edge) {
    line_add(line, FG_HEADING, stop->kernel);
    line_add(line, FG_FAINT, stop->is_child ? " (child)" : "");
    if (g_strcmp0(stop->function, stop->kernel) != 0 && stop->function != NULL)
        line_addf(line, FG_ACCENT, " › %s", stop->function);
    for (FocusDetail detail = DETAIL_SIZES;; detail--) {
        g_autoptr(Line) focus = focus_of(stop, detail);
        if (line->width + focus->width <= edge || detail == DETAIL_INDICES) {
            line_clip(line, MAX(edge - focus->width, 0));
            line_append(line, focus);
            return;
        }
    }
}

static void add_host(Line *line, const Call *call, int edge) {
    line_add(line, FG_HEADING, "host");
    if (call == NULL || call->status_name == NULL)
        return;
    g_autoptr(Line) status = line_of(FG_FAINT, " → ");
    line_add(status, call->failed ? FG_BAD_STRONG : FG_GOOD, call->status_name);
    line_add(line, FG_FAINT, "  after ");
    add_call(line, call);
    line_clip(line, MAX(edge - status->width, 0));
    line_append(line, status);
}

void add_stop_location(Line *line, const Stop *stop, int room) {
    const int edge = line->width + room;
    if (stop->kernel != NULL)
        add_kernel(line, stop, edge);
    else
        add_host(line, stop->call, edge);
    line_clip(line, edge);
}

void show_stop_note(Page *page, const Stop *stop) {
    g_autofree char *cause =
        stop->reason == STOP_BREAKPOINT ? g_strdup_printf("Breakpoint %u.", stop->point)
        : stop->returned != NULL        ? g_strdup_printf("It has returned %s.", stop->returned)
                                        : NULL;
    const char *note = stop->note != NULL ? stop->note : cause;
    if (note == NULL)
        return;
    const bool faulty = stop->reason == STOP_FINDING;
    g_autoptr(Line) lead = faulty                            ? line_of(FG_BAD_STRONG, "✗ ")
                           : stop->reason == STOP_BREAKPOINT ? line_of(FG_BAD_STRONG, "● ")
                                                             : line_of(FG_KEY, "› ");
    page_say_under(page, lead, FG_PLAIN, note);
}

void show_guidance(Page *page, const char *says) {
    g_autoptr(Line) lead = line_of(FG_GOOD_STRONG, "◆ ");
    page_say_under(page, lead, FG_PLAIN, says);
}

void show_no_history(Page *page, const RunResult *run) {
    page_say(page, FG_WARNING_STRONG,
             run->outcome == OUTCOME_BUILD_FAILED || run->limit == LIMIT_BUILD_TIME
                 ? "The program did not build, so there is nothing to step through."
                 : "No CUDA call of the program's returned, so there is nothing to step through.");
    page_gap(page);
    show_build_log(page, SIDE_LEFT, run);
    show_outcome(page, SIDE_LEFT, run);
}
