// What the debugger's keys do, in the shape that tui/screen/actions.h has. The argument is a
// Direction unless it is named. Except for the first few, they need a stop and no pending command.
#pragma once

#include "tui/debugger/debugger.h"

bool is_at_stop(const App *app, int unused);
bool is_command_slow(const App *app, int unused);
void cancel_command(App *app, int unused);
bool can_close_debugger(const App *app, int unused);
void close_debugger(App *app, int unused);

// Through time, and among threads: move_actions.c

#define BACK(move) (-1 - (move))

void make_move(App *app, int move); // a Move, or BACK of one
void run_to_cursor(App *app, int direction);
bool has_findings(const App *app, int unused);
void next_finding(App *app, int direction);
bool is_at_race(const App *app, int unused);
void flip_race(App *app, int unused);
bool can_undo(const App *app, int unused);
void undo_move(App *app, int unused);
bool has_guide(const App *app, int unused);
void return_to_guide(App *app, int unused);
void ask_for_time(App *app, int unused);
void go_to_share(App *app, int thousandths);
void next_follow(App *app, int unused);

bool is_in_kernel(const App *app, int unused);
void focus_rank(App *app, int64_t rank);
void shift_thread(App *app, int ranks);
void shift_block(App *app, int blocks);
void ask_for_thread(App *app, int unused);
void ask_for_block(App *app, int unused);

// Breakpoints, watchpoints and writers: point_actions.c

void toggle_breakpoint(App *app, int unused);
void ask_for_condition(App *app, int unused);
void ask_for_breakpoint(App *app, int unused);
void watch_selected(App *app, int unused);
void go_to_writer(App *app, int unused);
bool can_delete(const App *app, int unused);
void delete_selected(App *app, int unused);

// What is on show: view_actions.c

void choose_pane(App *app, int pane);
bool is_in_view(const App *app, int view);
void swap_focus(App *app, int unused);
void toggle_zoom(App *app, int unused);
bool can_dismiss(const App *app, int unused);
void dismiss(App *app, int unused);
void ask_to_print(App *app, int unused);
void ask_to_pin(App *app, int unused);

// The line under the source's cursor; 0 if there is none.
Place code_cursor(const App *app);

// The expression of the cell or the variable under the cursor, interned; or NULL.
const char *selected_expression(const App *app);
bool has_selection(const App *app, int unused);

typedef enum { UP, DOWN, LEFT, RIGHT, PAGE_UP, PAGE_DOWN, TOP, BOTTOM } CursorMove;
bool has_cell_cursor(const App *app, int unused);
void move_cell_cursor(App *app, int move);

void show_array(App *app, const char *expression);
void ask_for_array(App *app, int unused);
bool shows_array(const App *app, int unused);
bool shows_grid(const App *app, int unused);
void next_array(App *app, int direction); // +1 or -1
void ask_for_width(App *app, int unused);
void widen_array(App *app, int cells);
void ask_for_element(App *app, int unused);
void toggle_order(App *app, int unused);
void toggle_hex(App *app, int unused);

// A click that no hotspot has taken.
void click_pane(App *app, int row, int column);
