// cudalab watch: checks each attempt whenever it is saved.
#include "cli/core/console.h"
#include "cli/core/wait.h"
#include "cli/student/report.h"
#include "course/runner/limits.h"
#include "course/workspace/watcher.h"
#include "run/build/backend.h"

typedef struct {
    const Arguments *arguments;
    CommandContext *context;
    Wait *wait;
    const Lesson *lesson;  // the one being examined, or last examined
    CaseResults *fixed;    // of it, once there is one
    GCancellable *running; // NULL between examinations
    const Lesson *due;     // to be examined once nothing is running
    bool printed;
} Vigil;

static void print_report(Vigil *vigil, const CheckRun *check_run) {
    if (option_in(vigil->arguments->given, OPTION_JSON)) {
        console_print_json_line(report_to_json(vigil->context, check_run, vigil->arguments));
        return;
    }
    g_autoptr(Page) page = console_page();
    if (vigil->printed) {
        page_add(page);
        page_rule(page);
    }
    show_report(page, vigil->context, check_run, vigil->arguments);
    page_gap(page);
    page_say(page, FG_FAINT, "Watching: save a file to have it checked. Ctrl-C stops.");
    console_print(page);
    vigil->printed = true;
}

static void on_examined(G_GNUC_UNUSED GObject *source, GAsyncResult *async, void *data) {
    Vigil *vigil = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(CheckRun) check_run = check_run_finish(async, &error);
    g_clear_object(&vigil->running);
    wait_hush(vigil->wait);
    if (check_run) {
        g_clear_pointer(&vigil->fixed, case_results_unref);
        vigil->fixed = case_results_ref(check_run->fixed);
        workspace_note_examination(vigil->context->workspace, check_run);
        print_report(vigil, check_run);
    } else if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        console_complain(error->message);
    }
    tell_notices(vigil->context->workspace);
}

static void on_progress(SideStage attempt, SideStage fixed, void *data) {
    const Vigil *vigil = data;
    wait_say(vigil->wait, "Checking: %s...", side_stage_name(MIN(attempt, fixed)));
}

static void examine_due(Vigil *vigil) {
    if (vigil->due != vigil->lesson)
        g_clear_pointer(&vigil->fixed, case_results_unref);
    vigil->lesson = g_steal_pointer(&vigil->due);

    g_autoptr(GError) error = NULL;
    g_autoptr(Attempt) attempt =
        workspace_attempt(vigil->context->workspace, vigil->lesson, &error);
    if (!attempt) {
        console_complain(error->message);
        return;
    }
    vigil->running = g_cancellable_new();
    const CheckRequest candidate = {vigil->lesson, attempt, vigil->fixed, &vigil->arguments->run};
    check_run_async(&candidate, vigil->running, on_progress, on_examined, vigil);
}

static void on_saved(const char *name, void *data) {
    Vigil *vigil = data;
    const CommandContext *context = vigil->context;
    const Lesson *lesson =
        workspace_lesson_to_rerun(context->workspace, context->course, vigil->lesson, name);
    const bool others = vigil->arguments->words->len == 0;
    if (!lesson || (lesson != vigil->lesson && !others))
        return;
    vigil->due = lesson;
    g_cancellable_cancel(vigil->running);
}

static void keep_watch(Vigil *vigil) {
    g_autoptr(Watcher) watcher =
        watcher_new(vigil->context->workspace->store.root, on_saved, vigil);
    while (!g_cancellable_is_cancelled(wait_cancellable(vigil->wait))) {
        if (vigil->due && !vigil->running)
            examine_due(vigil);
        g_main_context_iteration(NULL, true);
    }
    g_cancellable_cancel(vigil->running);
    while (vigil->running)
        g_main_context_iteration(NULL, true);
    g_clear_pointer(&vigil->fixed, case_results_unref);
}

static ExitStatus perform_watch(const Arguments *arguments, GError **error) {
    g_autoptr(CommandContext) context = context_open(arguments, WORKSPACE_REQUIRED, error);
    const Lesson *lesson = context ? context_lesson(context, arguments, error) : NULL;
    Backend backend = BACKEND_AUTO;
    if (!lesson || !backend_resolve(arguments->run.backend, &backend, error))
        return EXIT_TROUBLE;
    tell_notices(context->workspace);
    g_autoptr(Wait) wait = wait_begin();
    keep_watch(&(Vigil){arguments, context, wait, .due = lesson});
    return EXIT_WELL;
}

const Command WATCH_COMMAND = {
    .name = "watch",
    .operands = "[LESSON]",
    .summary = "Check each attempt whenever you save it",
    .description =
        "Checks the lesson that you are on, and then whichever file of the workspace you save, in "
        "any editor, until you press Ctrl-C. With a lesson named, it keeps to that one.\n"
        "With `--json`, each result is an object on a line of its own.",
    .options = WITH(SEED) | WITH_DESK_OPTIONS | WITH(JSON) | WITH_RUN_OPTIONS,
    .most_words = 1,
    .build_seconds = JUDGED_BUILD_SECONDS,
    .perform = perform_watch,
};
