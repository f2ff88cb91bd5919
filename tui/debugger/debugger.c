#include "tui/debugger/debugger.h"

#include "debugger/panes/stop.h"
#include "debugger/session/start_location.h"
#include "tui/state/app.h"
#include "tui/views/progress.h"

enum { PATIENCE_MS = 300 };

// An errand on its way. The other thread has all of it but `activity`, until it is done.
struct Trip {
    Debugger *debugger;
    Workshop *workshop;
    GCancellable *cancellable;
    gint64 started;
    const char *activity; // interned, and read atomically

    Errand errand;
    Outlook outlook;
    DebugSession *session;
    Snapshot *snapshot;
    char *remark;
    GError *error;

    // For the first, which opens the session unless it is open, and takes it to where it starts.
    bool is_first;
    RunRequest *request;
    StartLocation location;
    Guide guide;
    bool seeks_finding;
    GHashTable *sources;
};

// In the other thread

static void on_stage(RunStage stage, const char *activity G_GNUC_UNUSED, void *data) {
    Trip *trip = data;
    g_atomic_pointer_set(&trip->activity, stage == RUN_BUILDING ? "building" : "running");
}

static void keep_source(Trip *trip, Place place) {
    if (place.file != NULL)
        g_hash_table_insert(trip->sources, (char *)place.file,
                            (char *)debug_source(trip->session, place.file));
}

static void keep_sources(Trip *trip) {
    const GArray *findings = debug_session_run(trip->session)->findings;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        keep_source(trip, finding->place);
        keep_source(trip, finding->launch);
        for (size_t j = 0; j < finding->related_count; j++)
            keep_source(trip, finding->related[j].place);
    }
}

// An edited program may well have lost the guide's moment, and that is no error.
static void land(Trip *trip) {
    const char *main_file = trip->debugger->main_file;
    if (trip->guide.says != NULL &&
        start_location_go(&trip->guide.location, trip->session, main_file, NULL)) {
        trip->outlook.sight = trip->guide.pane;
        trip->outlook.array = trip->guide.array;
        return;
    }
    trip->guide.says = NULL;
    if (trip->seeks_finding)
        go_to_first_finding(trip->session);
    else
        start_location_go(&trip->location, trip->session, main_file, &trip->error);
}

static bool begin(Trip *trip) {
    if (trip->session == NULL)
        trip->session = debug_session_open(trip->request, (DebugHistory){0}, trip->cancellable,
                                           on_stage, trip, &trip->error);
    if (trip->session == NULL || !debug_session_has_history(trip->session))
        return false;
    debug_session_set_cancellable(trip->session, trip->cancellable);
    keep_sources(trip);
    land(trip);
    return true;
}

static bool run_errand(Trip *trip) {
    debug_session_set_cancellable(trip->session, trip->cancellable);
    return errand_run(&trip->errand, trip->session, &trip->remark, &trip->error);
}

// The snapshot is never cancelled, or the screen would show another moment than the session's.
static void travel(GTask *task, void *source G_GNUC_UNUSED, void *data,
                   GCancellable *cancellable G_GNUC_UNUSED) {
    Trip *trip = data;
    const bool arrived = trip->is_first ? begin(trip) : run_errand(trip);
    if (trip->session != NULL && debug_session_has_history(trip->session))
        debug_session_set_cancellable(trip->session, NULL);
    // These two are about one cell, which keeps the cursor.
    const bool on_cell = trip->errand.kind == ERRAND_FLIP || trip->errand.kind == ERRAND_WRITER;
    if (arrived)
        trip->snapshot =
            snapshot_take(trip->session, &trip->outlook, errand_moves(&trip->errand) && !on_cell);
    g_task_return_boolean(task, TRUE);
}

// Back in this one

static void debugger_free(Debugger *debugger) {
    g_clear_pointer(&debugger->now, snapshot_free);
    g_clear_pointer(&debugger->before, snapshot_free);
    g_clear_pointer(&debugger->session, debug_session_free);
    g_clear_pointer(&debugger->covered, lesson_unref);
    g_clear_error(&debugger->failure);
    g_hash_table_unref(debugger->sources);
    g_array_unref(debugger->trail);
    g_ptr_array_unref(debugger->outlook.pinned);
    g_hash_table_unref(debugger->outlook.expanded);
    g_free(debugger->remark);
    g_free(debugger->title);
    g_free(debugger);
}

static void trip_free(Trip *trip) {
    trip->workshop->jobs--;
    g_object_unref(trip->cancellable);
    g_clear_pointer(&trip->request, run_request_free);
    g_clear_pointer(&trip->snapshot, snapshot_free);
    g_clear_error(&trip->error);
    g_free(trip->remark);
    g_free(trip);
}

static void leave_stop(Debugger *debugger, ErrandKind by) {
    if (by == ERRAND_UNDO) {
        g_array_set_size(debugger->trail, debugger->trail->len - 1);
    } else {
        const Bookmark left = bookmark_of(&debugger->now->stop);
        g_array_append_val(debugger->trail, left);
    }
    g_clear_pointer(&debugger->before, snapshot_free);
    debugger->before = g_steal_pointer(&debugger->now);
    debugger->guiding = by == ERRAND_GUIDE;
}

static void adopt(Debugger *debugger, Trip *trip) {
    const bool moved = errand_moves(&trip->errand);
    const bool reframed = debugger->now == NULL || debugger->now->frame != trip->snapshot->frame;
    if (moved && debugger->now != NULL)
        leave_stop(debugger, trip->errand.kind);
    g_clear_pointer(&debugger->now, snapshot_free);
    const Snapshot *now = debugger->now = g_steal_pointer(&trip->snapshot);

    debugger->outlook = trip->outlook;
    if (now->window != NULL)
        outlook_note(&debugger->outlook, now->window);
    if (now->stop.finding != NULL)
        debugger->finding = now->stop.finding;
    if (moved)
        debugger->thread_cursor = stop_rank(&now->stop);
    g_free(debugger->remark);
    debugger->remark = g_steal_pointer(&trip->remark);

    for (ViewId view = VIEW_CODE; view < VIEW_COUNT; view++) {
        Pane *pane = &debugger->app->panes[view];
        if (pane->state != PANE_NEW && (moved || reframed))
            pane->state = PANE_MOVED;
        app_refill(debugger->app, view);
    }
}

static void settle_in(Debugger *debugger, const Trip *trip) {
    debugger->guide = trip->guide;
    debugger->guiding = trip->guide.says != NULL;
    debugger->guided_stop = bookmark_of(&debugger->now->stop);
    debugger->app->panes[VIEW_CODE].state = PANE_NEW;
    if (debugger->guiding)
        debugger_focus(debugger->app, view_of_sight(debugger->guide.pane));
}

static void on_arrival(GObject *source G_GNUC_UNUSED, GAsyncResult *async G_GNUC_UNUSED,
                       void *data) {
    Trip *trip = data;
    Debugger *debugger = trip->debugger;
    App *app = debugger->app;
    debugger->trip = NULL;
    debugger->session = trip->session;
    if (app == NULL) {
        trip_free(trip);
        debugger_free(debugger);
        return;
    }

    if (trip->snapshot != NULL)
        adopt(debugger, trip);
    if (trip->is_first && debugger->now != NULL)
        settle_in(debugger, trip);
    if (debugger->session == NULL)
        debugger->failure = g_steal_pointer(&trip->error);
    else if (g_error_matches(trip->error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        app_tell(app, "Cancelled: this is still the same moment.");
    else if (trip->error != NULL)
        app_tell(app, "%s", trip->error->message);
    app_refill(app, VIEW_CODE);
    trip_free(trip);
    app->workshop->changed(app->workshop->user_data);
}

static Trip *trip_new(Debugger *debugger, Errand errand) {
    Trip *trip = g_new(Trip, 1);
    *trip = (Trip){.debugger = debugger,
                   .workshop = debugger->app->workshop,
                   .cancellable = g_cancellable_new(),
                   .started = g_get_monotonic_time(),
                   .activity = errand_moves(&errand) ? "moving" : "looking",
                   .errand = errand,
                   .outlook = debugger->outlook,
                   .session = debugger->session};
    trip->errand.frame = (unsigned)debugger->outlook.frame;
    if (errand_moves(&errand))
        trip->outlook.frame = 0;
    trip->workshop->jobs++;
    return trip;
}

static void set_out(Trip *trip) {
    trip->debugger->trip = trip;
    g_autoptr(GTask) task = g_task_new(NULL, NULL, on_arrival, trip);
    g_task_set_task_data(task, trip, NULL);
    g_task_run_in_thread(task, travel);
}

void debugger_send(Debugger *debugger, Errand errand) {
    set_out(trip_new(debugger, errand));
}

void debugger_cancel(Debugger *debugger) {
    g_cancellable_cancel(debugger->trip->cancellable);
}

void debugger_open(App *app, const DebugStart *start, DebugSession *session) {
    const RunFile *main_file = start->request->sources->pdata[0];
    Debugger *debugger = app->debugger = g_new(Debugger, 1);
    *debugger = (Debugger){.app = app,
                           .title = g_strdup(start->title),
                           .main_file = g_intern_string(main_file->name),
                           .covered = start->covered != NULL ? lesson_ref(start->covered) : NULL,
                           .opened_from = app->view,
                           .opened_over = app->beneath,
                           .session = session,
                           .sources = g_hash_table_new(g_str_hash, g_str_equal),
                           .trail = g_array_new(FALSE, FALSE, sizeof(Bookmark)),
                           .outlook = {.pinned = g_ptr_array_new(),
                                       .expanded = g_hash_table_new(g_str_hash, g_str_equal)}};
    for (ViewId view = VIEW_CODE; view < VIEW_COUNT; view++)
        app->panes[view].state = PANE_NEW;
    search_end(&app->search);
    debugger_focus(app, VIEW_CODE);

    Trip *trip = trip_new(debugger, (Errand){.kind = ERRAND_MOVE});
    trip->is_first = true;
    trip->activity = "starting";
    trip->request = run_request_copy(start->request);
    trip->location = start->location;
    trip->guide = start->guide != NULL ? *start->guide : (Guide){0};
    trip->seeks_finding = start->seeks_finding;
    trip->sources = debugger->sources;
    set_out(trip);
}

void debugger_close(App *app) {
    Debugger *debugger = g_steal_pointer(&app->debugger);
    app->view = debugger->opened_from;
    app->beneath = debugger->opened_over;
    app->prompt.label = NULL;
    search_end(&app->search);
    debugger->app = NULL;
    if (debugger->trip != NULL)
        debugger_cancel(debugger);
    else
        debugger_free(debugger);
}

void debugger_focus(App *app, ViewId view) {
    app->view = app->beneath = view;
    app->search.row = NO_ROW;
}

bool debugger_is_slow(const Debugger *debugger) {
    const Trip *trip = debugger->trip;
    return trip != NULL && (trip->is_first || g_get_monotonic_time() - trip->started >
                                                  PATIENCE_MS * G_TIME_SPAN_MILLISECOND);
}

void add_trip(Line *line, const Debugger *debugger) {
    add_activity(line, g_atomic_pointer_get(&debugger->trip->activity), debugger->trip->started);
}
