// A core lesson's last step: its ladder of kernels, run as `cudalab bench` would run it. The app
// keeps it while the lesson is open, and the actions are of the shape in tui/screen/actions.h.
#pragma once

#include "course/bench/bench.h"
#include "tui/state/view.h"

// With neither a benchmark nor an error, it is still running.
typedef struct {
    const BenchProblem *problem;
    Benchmark *benchmark;
    GError *error;
    GCancellable *cancellable;
    App *app; // NULL once the app has dropped it
    unsigned *jobs;
} Speed;

// Cancels it if it is running.
void speed_drop(Speed *speed);

// The open lesson's problem, or NULL if it has none.
const BenchProblem *speed_problem(const App *app);

// When a key may lead to the step: always, once the solution is known, or from the fixed program.
typedef enum { SPEED_ANY_TIME, SPEED_UNCOVERED, SPEED_NEXT } SpeedOccasion;
bool has_speed(const App *app, int occasion);
void open_speed(App *app, int unused);

// Whether the step is on show, and `running` or not.
bool shows_speed(const App *app, int running);
void rerun_speed(App *app, int unused);
void cancel_speed(App *app, int unused);
