// What keys and clicks do, each after the test of whether it would do anything. All have the same
// shape, so that one table can hold them; the argument is a direction unless it is named.
#pragma once

#include "tui/state/app.h"

void show_view(App *app, int view);
void toggle_view(App *app, int view);
bool on_tab(const App *app, int unused);
void turn_tab(App *app, int direction);

bool can_follow(const App *app, int side);
void follow(App *app, int side);

bool has_step(const App *app, int direction);
void go_step(App *app, int direction);
bool has_cases(const App *app, int unused);
void next_case(App *app, int unused);
bool has_hints(const App *app, int unused);
void next_hint(App *app, int unused);
bool is_idle(const App *app, int unused);
void rerun(App *app, int unused);
bool is_running(const App *app, int unused);
void cancel(App *app, int unused);

bool can_diff_with(const App *app, int against_next);
void diff_with_next(App *app, int against_next);
bool shows_diff(const App *app, int unused);
void toggle_layout(App *app, int unused);
bool has_other_file(const App *app, int unused);
void next_file(App *app, int unused);

void move_line(App *app, int direction);
void move_rows(App *app, int rows);
void move_half_pages(App *app, int halves);
void move_landmark(App *app, int direction);
bool can_pan(const App *app, int direction);
void pan(App *app, int direction);

void begin_search(App *app, int unused);
bool has_matches(const App *app, int unused);
void next_match(App *app, int direction);

bool can_return(const App *app, int unused);
void go_back(App *app, int unused);
bool can_leave(const App *app, int unused);
void leave(App *app, int unused);
void quit(App *app, int unused);
void suspend(App *app, int unused);
void repaint(App *app, int unused);
