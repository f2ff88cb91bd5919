#include "cli/core/target.h"

#include <string.h>

#include "cli/core/context.h"
#include "cli/core/running.h"

static bool take_files(Subject *subject, const Arguments *arguments, GError **error) {
    if (option_in(arguments->given, OPTION_CASE))
        return usage_error(error, "--case goes with a lesson. A file's arguments go after \"--\".");
    if (option_in(arguments->given, OPTION_STEP))
        return usage_error(error, "--step goes with a lesson.");
    subject->request = request_for_files(arguments, error);
    subject->title = g_strdup(arguments->words->pdata[0]);
    return subject->request != NULL;
}

static Attempt *take_attempt(Subject *subject, const Workspace *workspace, GError **error) {
    const Lesson *lesson = subject->lesson;
    Attempt *attempt = workspace_attempt(workspace, lesson, error);
    if (attempt && !workspace_is_edited(workspace, lesson))
        subject->step = 1;
    else if (attempt && workspace_has_checked(workspace, lesson, attempt->source))
        subject->step = workspace_record(workspace, lesson)->step;
    subject->title = g_strdup_printf("%s, your attempt", lesson->id);
    return attempt;
}

static Attempt *take_step(Subject *subject, const Workspace *workspace, unsigned step,
                          GError **error) {
    const Lesson *lesson = subject->lesson;
    const bool exists = step <= lesson_fixed_step(lesson);
    if (workspace && exists && step > workspace_horizon(workspace, lesson)) {
        usage_error(error,
                    "Step %u would give a repair away, so it is covered until you come to it.",
                    step);
        return NULL;
    }
    subject->step = step;
    if (step == 1 || step == lesson_fixed_step(lesson))
        subject->title =
            g_strdup_printf("%s, the %s program", lesson->id, step == 1 ? "broken" : "fixed");
    else
        subject->title = g_strdup_printf("%s, step %u", lesson->id, step);
    g_autofree char *source = lesson_source(lesson, step, error);
    return source ? attempt_new(source, lesson->files) : NULL;
}

static void keep_texts(Subject *subject, const Attempt *attempt) {
    g_hash_table_insert(subject->texts, g_strdup(subject->lesson->file_name),
                        g_strdup(attempt->source));
    for (GStrv path = attempt->files; *path; path++) {
        char *text = NULL;
        if (g_file_get_contents(*path, &text, NULL, NULL))
            g_hash_table_insert(subject->texts, g_path_get_basename(*path), text);
    }
}

static bool take_lesson(Subject *subject, const Arguments *arguments, bool guided, GError **error) {
    if (arguments->words->len > 1 || option_in(arguments->given, OPTION_NVCC))
        return usage_error(error, "A lesson runs alone, and with its own flags.");
    g_autoptr(Desk) desk = desk_open(arguments, WORKSPACE_OPTIONAL, error);
    const Lesson *lesson = desk ? desk_lesson(desk, arguments, error) : NULL;
    if (!lesson || !lesson_has_case(lesson, arguments->case_number, error))
        return false;
    subject->lesson = lesson_ref(lesson);
    subject->is_covered = desk_covered(desk, lesson) != NULL;

    const bool named = option_in(arguments->given, OPTION_STEP);
    const unsigned step = guided && !named ? MAX(lesson_guided_step(lesson), 1) : arguments->step;
    g_autoptr(Attempt) attempt = desk->workspace && !named
                                     ? take_attempt(subject, desk->workspace, error)
                                     : take_step(subject, desk->workspace, step, error);
    if (!attempt)
        return false;
    keep_texts(subject, attempt);

    const Guide *guide = guided ? lesson_guide(lesson, subject->step) : NULL;
    const unsigned case_number = guide && !option_in(arguments->given, OPTION_CASE)
                                     ? guide->case_number
                                     : arguments->case_number;
    subject->request = attempt_request(lesson, attempt, case_number, &arguments->run);
    if (arguments->program_args[0]) {
        g_strfreev(subject->request->args);
        subject->request->args = g_strdupv(arguments->program_args);
    } else if (guide && guide->case_number == case_number) {
        subject->guide = guide;
    }
    return true;
}

// A lesson's id has no dot or slash.
static bool names_files(const Arguments *arguments) {
    return arguments->words->len > 0 && strpbrk(arguments->words->pdata[0], "./");
}

Subject *subject_choose(const Arguments *arguments, bool guided, GError **error) {
    g_autoptr(Subject) subject = g_new0(Subject, 1);
    subject->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    const bool taken = names_files(arguments) ? take_files(subject, arguments, error)
                                              : take_lesson(subject, arguments, guided, error);
    return taken ? g_steal_pointer(&subject) : NULL;
}

void subject_free(Subject *subject) {
    g_clear_pointer(&subject->request, run_request_free);
    g_free(subject->title);
    g_clear_pointer(&subject->lesson, lesson_unref);
    g_hash_table_unref(subject->texts);
    g_free(subject);
}
