// cudalab check: whether a student's attempt passes.
#include "cli/core/console.h"
#include "cli/student/report.h"
#include "text/reports/verdict.h"

static ExitStatus check_one(Desk *desk, const Arguments *arguments, GError **error) {
    const Lesson *lesson = desk_lesson(desk, arguments, error);
    if (!lesson || !lesson_has_case(lesson, arguments->case_number, error))
        return EXIT_TROUBLE;
    g_autoptr(Examination) examination = desk_examine(desk, lesson, &arguments->run, error);
    if (!examination)
        return EXIT_TROUBLE;

    if (option_in(arguments->given, OPTION_JSON)) {
        console_print_json(report_to_json(desk, examination, arguments));
    } else {
        g_autoptr(Page) page = console_page();
        show_report(page, desk, examination, arguments);
        console_print(page);
    }
    return report_exit_status(examination);
}

static void print_briefly(const Examination *examination) {
    g_autoptr(Page) page = console_page();
    Line *line = page_add(page);
    add_standing(line, examination->assessment->standing);
    line_addf(line, INK_ACCENT, "  %s", examination->lesson->file_name);
    g_autoptr(Line) indent = line_of(INK_PLAIN, "  ");
    if (examination->assessment->standing != STANDING_PASSED)
        show_ruling(page, indent, examination->lesson, examination->assessment,
                    examination->assessment->case_number);
    console_print(page);
}

// An attempt that cannot be examined is reported, and stops no other.
static ExitStatus check_all(Desk *desk, const Arguments *arguments) {
    const bool as_json = option_in(arguments->given, OPTION_JSON);
    json_auto_t *results = json_array();
    ExitStatus worst = EXIT_WELL;
    for (guint i = 0; i < desk->course->entries->len; i++) {
        const Lesson *lesson = course_entry_at(desk->course, i)->lesson;
        if (!lesson || !workspace_is_edited(desk->workspace, lesson))
            continue;
        g_autoptr(GError) error = NULL;
        g_autoptr(Examination) examination = desk_examine(desk, lesson, &arguments->run, &error);
        worst = MAX(worst, examination ? report_exit_status(examination) : EXIT_TROUBLE);
        if (!examination)
            console_complain(error->message);
        else if (as_json)
            json_array_append_new(results, report_to_json(desk, examination, arguments));
        else
            print_briefly(examination);
    }

    if (as_json) {
        console_print_json(json_pack("{s:i, s:O}", "format", 1, "results", results));
    } else {
        g_autoptr(Page) page = console_page();
        add_score(page_add(page), score_of(desk->workspace, desk->course, NULL));
        console_print(page);
    }
    return worst;
}

static ExitStatus perform_check(const Arguments *arguments, GError **error) {
    const bool all = option_in(arguments->given, OPTION_ALL);
    if (all && (arguments->words->len > 0 || option_in(arguments->given, OPTION_CASE))) {
        usage_error(error, "--all goes with neither a lesson nor --case.");
        return EXIT_TROUBLE;
    }
    g_autoptr(Desk) desk = desk_open(arguments, WORKSPACE_REQUIRED, error);
    if (!desk)
        return EXIT_TROUBLE;
    return all ? check_all(desk, arguments) : check_one(desk, arguments, error);
}

const Command CHECK_COMMAND = {
    .name = "check",
    .operands = "[LESSON]",
    .summary = "Say whether your attempt passes, and how far it has come",
    .description =
        "Builds your attempt at a lesson, runs it on every case, and holds it against the fixed "
        "program. With no lesson named, it takes the one that you are on.\n"
        "It passes when no call fails, the simulator finds no fault, and the output is right and "
        "comes from the GPU. The exit status is then 0. It is 1 if the attempt does not pass, and "
        "2 if it needs something that the simulator lacks.",
    .options =
        WITH(CASE) | WITH(ALL) | WITH(SEED) | WITH_DESK_OPTIONS | WITH(JSON) | WITH_RUN_OPTIONS,
    .most_words = 1,
    .perform = perform_check,
};
