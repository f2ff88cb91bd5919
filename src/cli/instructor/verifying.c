#include "cli/instructor/verifying.h"

#include "cli/core/console.h"
#include "cli/core/context.h"
#include "cli/core/wait.h"
#include "cli/instructor/verify_report.h"

const char *instructors_course(const Arguments *arguments) {
    if (arguments->course)
        return arguments->course;
    return is_course(".") ? "." : NULL;
}

typedef struct {
    Wait *wait;
    const Arguments *arguments;
} VerifyOutput;

static void on_ran(unsigned done, unsigned total, void *data) {
    const VerifyOutput *output = data;
    wait_say(output->wait, "Verifying: %u of %u programs have run.", done, total);
}

static void print_lesson_report(const LessonReport *report, void *data) {
    const VerifyOutput *output = data;
    wait_clear_progress(output->wait);
    if (!option_in(output->arguments->given, OPTION_JSON)) {
        Arguments again = *output->arguments;
        again.course = instructors_course(&again);
        g_autofree char *options = options_to_repeat(&again);
        g_autoptr(Page) page = console_page();
        show_lesson_report(page, report, options);
        console_print(page);
    }
    if (report->entry->problem)
        console_error(report->entry->problem->message);
}

static void print_failed_report(const LessonReport *report, void *data) {
    const VerifyOutput *output = data;
    if (test_counts_passed(lesson_report_counts(report)))
        return;
    wait_clear_progress(output->wait);
    g_autoptr(Page) page = console_page();
    show_lesson_report(page, report, NULL);
    console_print_stderr(page);
}

static Verification *verify_and_wait(const GPtrArray *entries, const Arguments *arguments,
                                     Backend backend,
                                     void (*verified)(const LessonReport *report, void *data),
                                     GError **error) {
    g_autoptr(Wait) wait = wait_begin();
    VerifyOutput output = {wait, arguments};
    RunOptions options = arguments->run;
    options.backend = backend;
    return verify_lessons(entries, &options, arguments->jobs, wait_cancellable(wait),
                          &(VerificationListener){on_ran, verified, &output}, error);
}

Verification *verify_and_print(const GPtrArray *entries, const Arguments *arguments,
                               GError **error) {
    return verify_and_wait(entries, arguments, arguments->run.backend, print_lesson_report, error);
}

ExitStatus verify_before_writing(const GPtrArray *entries, const Arguments *arguments,
                                 GPtrArray *warnings, GError **error) {
    g_autoptr(Verification) verification =
        verify_and_wait(entries, arguments, BACKEND_SIM, print_failed_report, error);
    if (!verification)
        return EXIT_TROUBLE;
    for (guint i = 0; i < verification->reports->len; i++) {
        const LessonReport *report = verification->reports->pdata[i];
        for (guint j = 0; j < report->warnings->len; j++)
            g_ptr_array_add(warnings,
                            g_strjoin(": ", report->entry->id, report->warnings->pdata[j], NULL));
    }
    if (test_counts_passed(verification_counts(verification)))
        return EXIT_OK;
    console_error("Nothing was written. Mend that, and type the command again.");
    return EXIT_FAILED;
}

CheckRun *check_step(const Lesson *lesson, unsigned step, const RunOptions *options,
                     GError **error) {
    g_autoptr(Attempt) attempt = attempt_of_step(lesson, step, error);
    if (!attempt)
        return NULL;
    g_autoptr(Wait) wait = wait_begin();
    wait_say(wait, "Running the lesson's programs...");
    check_run_async(&(CheckRequest){lesson, attempt, .options = options}, wait_cancellable(wait),
                    NULL, wait_done, wait);
    return check_run_finish(wait_for_result(wait), error);
}
