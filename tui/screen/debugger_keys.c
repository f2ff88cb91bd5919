// The debugger's keys. A letter goes forwards, and its capital backwards.

#include "tui/screen/keys.h"

#include "debugger/session/rank.h"
#include "tui/debugger/actions.h"
#include "tui/screen/actions.h"

enum { PTX = VIEW_PANES + DEBUG_PANE_PTX };

static bool in_ptx(const App *app, int unused G_GNUC_UNUSED) {
    return is_in_view(app, PTX);
}

static bool in_code(const App *app, int unused G_GNUC_UNUSED) {
    return is_in_view(app, VIEW_CODE);
}

static bool in_help(const App *app, int unused G_GNUC_UNUSED) {
    return is_in_view(app, VIEW_HELP);
}

static bool in_grid(const App *app, int unused G_GNUC_UNUSED) {
    return shows_grid(app, 0) && !in_code(app, 0);
}

static bool is_on_host(const App *app, int unused G_GNUC_UNUSED) {
    return !is_in_kernel(app, 0);
}

static bool has_no_stop(const App *app, int unused G_GNUC_UNUSED) {
    return app->debugger->now == NULL && can_close_debugger(app, 0);
}

// The first binding of a key that applies is the one that acts.
// clang-format off
static const KeyBinding cursor_keys[] = {
    {{PRESS_LEFT, 'h'}, .act = move_cell_cursor, LEFT, has_cell_cursor},
    {{PRESS_RIGHT, 'l'}, .act = move_cell_cursor, RIGHT, has_cell_cursor},
    {{PRESS_UP, 'k', PRESS_WHEEL_UP}, .act = move_cell_cursor, UP, has_cell_cursor},
    {{PRESS_DOWN, 'j', PRESS_WHEEL_DOWN}, .act = move_cell_cursor, DOWN, has_cell_cursor},
    {{PRESS_PAGE_UP, CONTROL('b')}, .act = move_cell_cursor, PAGE_UP, has_cell_cursor},
    {{PRESS_PAGE_DOWN, ' ', CONTROL('f')}, .act = move_cell_cursor, PAGE_DOWN, has_cell_cursor},
    {{PRESS_HOME}, .act = move_cell_cursor, TOP, has_cell_cursor},
    {{PRESS_END}, .act = move_cell_cursor, BOTTOM, has_cell_cursor},
    {{PRESS_RIGHT}, .act = make_move, MOVE_INSTRUCTION, in_ptx},
    {{PRESS_LEFT}, .act = make_move, BACK(MOVE_INSTRUCTION), in_ptx},
    {.act = NULL},
};

static const KeyBinding time_keys[] = {
    {{'n', PRESS_RIGHT}, .act = make_move, MOVE_OVER,
        .help = {"n → ←", "the next line"}, .prompt = {2, "n", "next"}},
    {{'N', PRESS_LEFT}, .act = make_move, BACK(MOVE_OVER), .prompt = {2, "N", "back"}},
    {{'s'}, .act = make_move, MOVE_INTO,
        .help = {"s o", "step into a call; out of it"}, .prompt = {7, "s", "into"}},
    {{'S'}, .act = make_move, BACK(MOVE_INTO)},
    {{'o'}, .act = make_move, MOVE_OUT, .prompt = {11, "o", "out"}},
    {{'O'}, .act = make_move, BACK(MOVE_OUT)},
    {{'i'}, .act = make_move, MOVE_INSTRUCTION, in_ptx, .prompt = {1, "i", "instruction"}},
    {{'i'}, .act = make_move, MOVE_INSTRUCTION, .help = {"i y", "an instruction; a barrier"}},
    {{'I'}, .act = make_move, BACK(MOVE_INSTRUCTION)},
    {{'y'}, .act = make_move, MOVE_BARRIER, is_in_kernel, .prompt = {12, "y", "barrier"}},
    {{'y'}, .act = make_move, MOVE_BARRIER},
    {{'Y'}, .act = make_move, BACK(MOVE_BARRIER)},
    {{'a'}, .act = make_move, MOVE_CALL, .help = {"a g", "an API call; a grid"}},
    {{'A'}, .act = make_move, BACK(MOVE_CALL)},
    {{'g'}, .act = make_move, MOVE_GRID, is_on_host, .prompt = {4, "g", "kernel"}},
    {{'g'}, .act = make_move, MOVE_GRID},
    {{'G'}, .act = make_move, BACK(MOVE_GRID)},
    {{'c'}, .act = make_move, MOVE_CONTINUE,
        .help = {"c r", "continue; run to the cursor"}, .prompt = {6, "c", "continue"}},
    {{'C'}, .act = make_move, BACK(MOVE_CONTINUE)},
    {{'r'}, .act = run_to_cursor, FORWARDS, in_code, .prompt = {10, "r", "run to"}},
    {{'r'}, .act = run_to_cursor, FORWARDS},
    {{'R'}, .act = run_to_cursor, BACKWARDS},
    {{'e'}, .act = make_move, MOVE_END, .help = {"e %", "the end; part of the way"}},
    {{'E'}, .act = make_move, BACK(MOVE_END)},
    {{'%'}, .act = ask_for_time},
    {{'f'}, .act = next_finding, FORWARDS, has_findings,
        .help = {"f x", "a finding; across a race"}, .prompt = {5, "f", "finding"}},
    {{'F'}, .act = next_finding, BACKWARDS, has_findings},
    {{'x'}, .act = flip_race, 0, is_at_race, .prompt = {1, "x", "other access"}},
    {{'u'}, .act = undo_move, 0, can_undo,
        .help = {"u !", "undo a move; the guided stop"}, .prompt = {13, "u", "undo"}},
    {{'!'}, .act = return_to_guide, 0, has_guide, .prompt = {12, "!", "guided stop"}},
    {.act = NULL},
};

static const KeyBinding thread_keys[] = {
    {{'t'}, .act = ask_for_thread, 0, is_in_kernel,
        .help = {"t T", "name a thread; a block"}, .prompt = {9, "t", "thread"}},
    {{'T'}, .act = ask_for_block, 0, is_in_kernel},
    {{'.'}, .act = shift_thread, +1, is_in_kernel, .help = {". ,", "next, previous thread"}},
    {{','}, .act = shift_thread, -1, is_in_kernel},
    {{'>'}, .act = shift_thread, +LANE_COUNT, is_in_kernel,
        .help = {"> < } {", "the same for warps; blocks"}},
    {{'<'}, .act = shift_thread, -LANE_COUNT, is_in_kernel},
    {{'}'}, .act = shift_block, +1, is_in_kernel},
    {{'{'}, .act = shift_block, -1, is_in_kernel},
    {{'m'}, .act = next_follow, .help = {"m", "move by thread, warp, block"}},
    {.act = NULL},
};

static const KeyBinding point_keys[] = {
    {{'b'}, .act = toggle_breakpoint, 0, in_code,
        .help = {"b B", "break at the cursor; only if"}, .prompt = {6, "b", "break"}},
    {{'b'}, .act = toggle_breakpoint},
    {{'B'}, .act = ask_for_condition},
    {{'@'}, .act = ask_for_breakpoint, .help = {"@ d", "break anywhere; delete"}},
    {{'d'}, .act = delete_selected, 0, can_delete, .prompt = {1, "d", "delete"}},
    {{'W'}, .act = go_to_writer, 0, in_grid, .prompt = {3, "W", "who wrote"}},
    {{'w'}, .act = watch_selected, 0, in_grid, .prompt = {4, "w", "watch"}},
    {{'w'}, .act = watch_selected, .help = {"w W", "watch a cell; who wrote it"}},
    {{'W'}, .act = go_to_writer},
    {.act = NULL},
};

static const KeyBinding view_keys[] = {
    {{'1'}, .act = choose_pane, DEBUG_PANE_VALUES, .help = {"1 to 9", "a pane"}},
    {{'2'}, .act = choose_pane, DEBUG_PANE_LANES},
    {{'3'}, .act = choose_pane, DEBUG_PANE_THREADS},
    {{'4'}, .act = choose_pane, DEBUG_PANE_ARRAY},
    {{'5'}, .act = choose_pane, DEBUG_PANE_ACCESS},
    {{'6'}, .act = choose_pane, DEBUG_PANE_CALLS},
    {{'7'}, .act = choose_pane, DEBUG_PANE_FINDINGS},
    {{'8'}, .act = choose_pane, DEBUG_PANE_PTX},
    {{'9'}, .act = choose_pane, DEBUG_PANE_POINTS},
    {{PRESS_TAB, PRESS_BACK_TAB}, .act = swap_focus, 0, in_code,
        .help = {"tab z", "source or pane; zoom in"}, .prompt = {9, "tab", "pane"}},
    {{PRESS_TAB, PRESS_BACK_TAB}, .act = swap_focus, .prompt = {8, "tab", "source"}},
    {{'z'}, .act = toggle_zoom, .prompt = {13, "z", "zoom"}},
    {{PRESS_ENTER}, .act = open_selected, 0, can_open,
        .help = {"enter", "open, or go to, the selected"}, .prompt = {3, "enter", "open"}},
    {{'p'}, .act = ask_to_print,
        .help = {"p P", "print; keep showing"}, .prompt = {8, "p", "print"}},
    {{'P'}, .act = ask_to_pin},
    {{'v'}, .act = ask_for_array, .help = {"v ] [", "name an array; the others"}},
    {{']'}, .act = next_array, +1, shows_array, .prompt = {4, "]", "array"}},
    {{'['}, .act = next_array, -1, shows_array},
    {{'='}, .act = ask_for_width, 0, shows_grid,
        .help = {"= + -", "its width; wider, narrower"}, .prompt = {4, "=", "width"}},
    {{'+'}, .act = widen_array, +1, shows_grid},
    {{'-'}, .act = widen_array, -1, shows_grid},
    {{'|'}, .act = toggle_order, 0, shows_grid,
        .help = {"| : #", "by columns; its type; in hex"}, .prompt = {10, "|", "order"}},
    {{':'}, .act = ask_for_element, 0, shows_array},
    {{'#'}, .act = toggle_hex, 0, shows_grid},
    {{PRESS_ESCAPE}, .act = dismiss, 0, can_dismiss},
    {.act = NULL},
};

static const KeyBinding general_keys[] = {
    {{PRESS_DOWN, 'j'}, .act = move_line, +1, .help = {"↓ ↑ j k", "the cursor (or PgDn, End)"}},
    {{PRESS_UP, 'k'}, .act = move_line, -1},
    {{PRESS_PAGE_DOWN, ' ', CONTROL('f')}, .act = move_half_pages, +2},
    {{PRESS_PAGE_UP, CONTROL('b')}, .act = move_half_pages, -2},
    {{CONTROL('d')}, .act = move_half_pages, +1},
    {{CONTROL('u')}, .act = move_half_pages, -1},
    {{PRESS_HOME}, .act = move_rows, -G_MAXINT},
    {{PRESS_END}, .act = move_rows, G_MAXINT},
    {{PRESS_WHEEL_DOWN}, .act = move_rows, +3},
    {{PRESS_WHEEL_UP}, .act = move_rows, -3},
    {{'/'}, .act = begin_search, .help = {"/ ^N ^P", "search; next, previous match"}},
    {{CONTROL('n')}, .act = next_match, +1, has_matches, .prompt = {1, "^N", "next match"}},
    {{CONTROL('p')}, .act = next_match, -1, has_matches},
    {{PRESS_ESCAPE}, .act = cancel_command, 0, is_command_slow,
        .help = {"esc", "cancel a move; put away"}, .prompt = {1, "esc", "cancel"}},
    {{PRESS_ESCAPE}, .act = close_debugger, 0, has_no_stop, .prompt = {1, "esc", "back"}},
    {{PRESS_ESCAPE, PRESS_BACKSPACE}, .act = go_back, 0, in_help},
    {{'?', PRESS_F1}, .act = toggle_view, VIEW_HELP, .prompt = {RANK_ALWAYS, "?", "keys"}},
    {{'q'}, .act = leave, 0, in_help, .prompt = {RANK_ALWAYS, "q", "back"}},
    {{'q'}, .act = close_debugger, 0, can_close_debugger,
        .help = {"q Q ^C", "leave the debugger; quit"}, .prompt = {RANK_ALWAYS, "q", "leave"}},
    {{'q'}, .act = quit, .prompt = {RANK_ALWAYS, "q", "quit"}},
    {{'Q', CONTROL('c')}, .act = quit},
    {{CONTROL('z')}, .act = suspend},
    {{CONTROL('l')}, .act = repaint},
    {.act = NULL},
};

const KeyGroup debugger_key_groups[] = {
    {NULL, cursor_keys, is_at_stop},
    {"Forwards; a capital goes back", time_keys, is_at_stop},
    {"Threads", thread_keys, is_at_stop},
    {"Stopping", point_keys, is_at_stop},
    {"Looking", view_keys, is_at_stop},
    {"Anywhere", general_keys, NULL},
    {.bindings = NULL},
};
// clang-format on
