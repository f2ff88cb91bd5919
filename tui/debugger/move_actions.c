// The keys that go to another time, or to another thread.

#include <math.h>

#include "tui/debugger/actions.h"

#define UNUSED int unused G_GNUC_UNUSED

static const Stop *stop_of(const App *app) {
    return &app->debugger->now->stop;
}

bool is_at_stop(const App *app, UNUSED) {
    return app->debugger->now != NULL && !debugger_is_slow(app->debugger) && app->view != VIEW_HELP;
}

bool is_command_slow(const App *app, UNUSED) {
    return app->debugger->now != NULL && debugger_is_slow(app->debugger);
}

void cancel_command(App *app, UNUSED) {
    debugger_cancel(app->debugger);
}

bool can_close_debugger(const App *app, UNUSED) {
    return app->lesson_state != NULL && app->view != VIEW_HELP;
}

void close_debugger(App *app, UNUSED) {
    debugger_close(app);
}

// Time

void make_move(App *app, int move) {
    debugger_send(app->debugger,
                  (DebugCommand){COMMAND_MOVE, .move = (Move)(move < 0 ? BACK(move) : move),
                                 .direction = move < 0 ? BACKWARDS : FORWARDS});
}

void run_to_cursor(App *app, int direction) {
    const Place place = code_cursor(app);
    if (place.line > 0)
        debugger_send(app->debugger, (DebugCommand){COMMAND_RUN_TO, .place = place,
                                                    .direction = (Direction)direction});
}

bool has_findings(const App *app, UNUSED) {
    return app->debugger->now->run->findings->len > 0;
}

// A finding that cannot be reached must not block the rest, so it counts as visited.
void next_finding(App *app, int direction) {
    Debugger *debugger = app->debugger;
    const GArray *findings = debugger->now->run->findings;
    const Finding *first = &g_array_index(findings, Finding, 0);
    const size_t stride = direction == FORWARDS ? 1 : findings->len - 1;
    const size_t index = debugger->finding != NULL ? (size_t)(debugger->finding - first) + stride
                         : direction == FORWARDS   ? 0
                                                   : stride;
    debugger->finding = first + index % findings->len;
    debugger_send(debugger, (DebugCommand){COMMAND_FINDING, .number = index % findings->len});
}

bool is_at_race(const App *app, UNUSED) {
    return app->debugger->finding != NULL && app->debugger->finding->kind == FINDING_RACE;
}

void flip_race(App *app, UNUSED) {
    debugger_send(app->debugger, (DebugCommand){.kind = COMMAND_FLIP});
}

bool can_undo(const App *app, UNUSED) {
    return app->debugger->undo_stack->len > 0;
}

void undo_move(App *app, UNUSED) {
    const GArray *undo_stack = app->debugger->undo_stack;
    debugger_send(app->debugger,
                  (DebugCommand){COMMAND_UNDO, .bookmark = g_array_index(undo_stack, Bookmark,
                                                                         undo_stack->len - 1)});
}

bool has_guide(const App *app, UNUSED) {
    return app->debugger->guide.says != NULL && !app->debugger->guiding;
}

void return_to_guide(App *app, UNUSED) {
    Debugger *debugger = app->debugger;
    debugger->view_state.pane = debugger->guide.pane;
    view_state_choose_array(&debugger->view_state, debugger->guide.array);
    debugger->view_state.shown_array = NULL;
    debugger_focus(app, view_of_pane(debugger->guide.pane));
    debugger_send(debugger, (DebugCommand){COMMAND_GUIDE, .bookmark = debugger->guided_stop});
}

static void go_to_fraction(App *app, double fraction) {
    const uint64_t time = (uint64_t)llround(fraction * (double)stop_of(app)->last_time);
    debugger_send(app->debugger, (DebugCommand){COMMAND_TIME, .number = time});
}

void go_to_share(App *app, int thousandths) {
    go_to_fraction(app, thousandths / 1000.0);
}

static void go_to_percentage(App *app, const char *text) {
    char *rest = NULL;
    const double percentage = g_ascii_strtod(text, &rest);
    const bool whole = rest != text && (*rest == '\0' || g_str_equal(rest, "%"));
    if (whole && percentage >= 0 && percentage <= 100)
        go_to_fraction(app, percentage / 100);
    else if (*text != '\0')
        app_tell(app, "That needs a number from 0 to 100.");
}

void ask_for_time(App *app, UNUSED) {
    prompt_ask(&app->prompt, "Go to percent of the run:", "0 to 100", NULL, go_to_percentage);
}

void next_follow(App *app, UNUSED) {
    const Follow next = stop_of(app)->follow == FOLLOW_BLOCK ? 0 : stop_of(app)->follow + 1;
    debugger_send(app->debugger, (DebugCommand){COMMAND_FOLLOW, .follow = next});
}

// Threads and blocks

bool is_in_kernel(const App *app, UNUSED) {
    return snapshot_in_kernel(app->debugger->now);
}

// Going round at either end.
static void shift(uint32_t index[3], const uint32_t size[3], int by) {
    const int64_t volume = (int64_t)volume_of(size);
    const int64_t rank = (int64_t)rank_of_index(index, size);
    index_of_rank((uint64_t)(((rank + by) % volume + volume) % volume), size, index);
}

static DebugCommand refocusing(const App *app) {
    return (DebugCommand){COMMAND_FOCUS, .bookmark = bookmark_of(stop_of(app))};
}

void focus_rank(App *app, int64_t rank) {
    shift_thread(app, (int)(rank - stop_rank(stop_of(app))));
}

void shift_thread(App *app, int ranks) {
    DebugCommand command = refocusing(app);
    shift(command.bookmark.thread, stop_of(app)->block_size, ranks);
    debugger_send(app->debugger, command);
}

void shift_block(App *app, int blocks) {
    DebugCommand command = refocusing(app);
    shift(command.bookmark.block, stop_of(app)->grid_size, blocks);
    debugger_send(app->debugger, command);
}

// "3,1", "(3, 1, 0)" or "3 1". A lone number counts through all the dimensions, x first.
static bool parse_index(const char *text, const uint32_t size[3], uint32_t index[3]) {
    g_auto(GStrv) words = g_strsplit_set(text, "(), ", 0);
    int count = 0;
    for (GStrv word = words; *word != NULL; word++) {
        guint64 number = 0;
        if (**word == '\0')
            continue;
        if (count == 3 || !g_ascii_string_to_unsigned(*word, 10, 0, G_MAXUINT32, &number, NULL))
            return false;
        index[count++] = (uint32_t)number;
    }
    for (int axis = count; axis < 3; axis++)
        index[axis] = 0;
    if (count == 1)
        index_of_rank(index[0], size, index);
    return count > 0;
}

static void focus_on_text(App *app, const char *text, bool is_block) {
    DebugCommand command = refocusing(app);
    if (is_block ? parse_index(text, stop_of(app)->grid_size, command.bookmark.block)
                 : parse_index(text, stop_of(app)->block_size, command.bookmark.thread))
        debugger_send(app->debugger, command);
    else if (*text != '\0')
        app_tell(app, "That needs up to three whole numbers, such as `3` or `3,1`.");
}

static void focus_on_thread(App *app, const char *text) {
    focus_on_text(app, text, false);
}

static void focus_on_block(App *app, const char *text) {
    focus_on_text(app, text, true);
}

void ask_for_thread(App *app, UNUSED) {
    prompt_ask(&app->prompt, "Thread:", "x or x,y or x,y,z", NULL, focus_on_thread);
}

void ask_for_block(App *app, UNUSED) {
    prompt_ask(&app->prompt, "Block:", "x or x,y or x,y,z", NULL, focus_on_block);
}
