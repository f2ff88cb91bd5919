#include "tui/state/speed.h"

#include "tui/state/app.h"

static bool is_unfinished(const Speed *speed) {
    return speed->benchmark == NULL && speed->error == NULL;
}

static void speed_free(Speed *speed) {
    g_clear_pointer(&speed->benchmark, benchmark_free);
    g_clear_error(&speed->error);
    g_object_unref(speed->cancellable);
    g_free(speed);
}

void speed_drop(Speed *speed) {
    speed->app = NULL;
    if (is_unfinished(speed))
        g_cancellable_cancel(speed->cancellable);
    else
        speed_free(speed);
}

static void on_done(GObject *source G_GNUC_UNUSED, GAsyncResult *async, void *user_data) {
    Speed *speed = user_data;
    speed->benchmark = benchmark_finish(async, &speed->error);
    (*speed->jobs)--;
    App *app = speed->app;
    if (app == NULL) {
        speed_free(speed);
        return;
    }
    app->panes[VIEW_SPEED].state = PANE_NEW;
    app->context->changed(app->context->user_data);
}

const BenchProblem *speed_problem(const App *app) {
    return bench_problem_of_lesson(app->course->root, app->lesson_state->lesson->id);
}

bool has_speed(const App *app, int occasion) {
    if (!in_lesson(app, 0) || app->view == VIEW_SPEED || speed_problem(app) == NULL)
        return false;
    if (occasion == SPEED_UNCOVERED)
        return lesson_state_is_attempt(app->lesson_state) &&
               !lesson_state_is_covered(app->lesson_state);
    return occasion == SPEED_ANY_TIME || lesson_state_is_fixed(app->lesson_state);
}

void rerun_speed(App *app, int unused G_GNUC_UNUSED) {
    g_clear_pointer(&app->speed, speed_drop);
    app->speed = g_new(Speed, 1);
    *app->speed = (Speed){.problem = speed_problem(app),
                          .cancellable = g_cancellable_new(),
                          .app = app,
                          .jobs = &app->context->jobs};
    app->context->jobs++;
    app->panes[VIEW_SPEED].state = PANE_NEW;
    benchmark_async(app->course->root, app->speed->problem, app->context->options,
                    app->speed->cancellable, on_done, app->speed);
}

void open_speed(App *app, int unused G_GNUC_UNUSED) {
    if (app->speed == NULL || app->speed->error != NULL)
        rerun_speed(app, 0);
    app_show(app, VIEW_SPEED);
}

bool shows_speed(const App *app, int running) {
    return app->view == VIEW_SPEED && is_unfinished(app->speed) == running;
}

void cancel_speed(App *app, int unused G_GNUC_UNUSED) {
    g_cancellable_cancel(app->speed->cancellable);
}
