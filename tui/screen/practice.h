// What the keys do that concern the student's own attempt, in the shape that actions.h has.
#pragma once

#include "tui/state/app.h"

bool lacks_workspace(const App *app, int unused);
void make_workspace(App *app, int unused);

bool is_practising(const App *app, int unused);
void edit(App *app, int unused);
void reset_attempt(App *app, int undo);

bool has_next_lesson(const App *app, int unused);
void open_next_lesson(App *app, int unused);

bool can_uncover(const App *app, int unused);
void uncover(App *app, int unused);

// In a student pack, for the keys that would show what it leaves out.
bool is_sealed(const App *app, int unused);
void tell_what_is_sealed(App *app, int unused);

// To the lesson's own steps, or back from them to the attempt.
bool can_tour(const App *app, int there);
void tour(App *app, int there);

// Has the attempt run again whenever one of the workspace's files is saved.
void watch_workspace(App *app);
