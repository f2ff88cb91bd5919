#include "cli/student/report.h"

#include <inttypes.h>

#include "cli/core/console.h"
#include "cli/core/running.h"
#include "text/reports/findings.h"
#include "text/reports/outcome.h"
#include "text/reports/output.h"
#include "text/reports/verdict.h"

static unsigned case_to_show(const Examination *examination, const Arguments *arguments) {
    const bool named = option_in(arguments->given, OPTION_CASE);
    return named ? arguments->case_number : MAX(examination->assessment->case_number, 1);
}

static char *command_to_repeat(const Examination *examination, const Arguments *arguments) {
    const Lesson *lesson = examination->lesson;
    GString *command = g_string_new("cudalab check ");
    g_string_append(command, lesson->id);
    if (lesson->case_count > 1)
        g_string_append_printf(command, " --case %u", case_to_show(examination, arguments));
    g_autofree char *options = options_to_repeat(arguments);
    g_string_append(command, options);
    return g_string_free(command, false);
}

static Backend backend_of(const Examination *examination) {
    return transcript_case(examination->attempt, 1)->run->backend;
}

ExitStatus report_exit_status(const Examination *examination) {
    const Standing standing = examination->assessment->standing;
    return standing == STANDING_PASSED   ? EXIT_WELL
           : standing == STANDING_FAILED ? EXIT_FAILED
                                         : EXIT_TROUBLE;
}

// JSON

static json_t *case_to_json(const Examination *examination, unsigned number) {
    const Ruling *ruling = &examination->assessment->cases[number - 1];
    GStrv args = examination->lesson->cases[number - 1].args;
    const bool passed = ruling->flaw == FLAW_NONE;
    return json_pack("{s:i, s:o, s:b, s:s?, s:o?}", "case", number, "args",
                     json_texts(args, g_strv_length(args)), "passed", passed, "flaw",
                     passed ? NULL : flaw_name(ruling->flaw), "reason",
                     passed ? NULL : json_text(ruling->reason));
}

static json_t *step_to_json(const Lesson *lesson, unsigned step) {
    return step >= 1 && step <= lesson->step_count ? json_integer(step) : json_null();
}

json_t *report_to_json(const Desk *desk, const Examination *examination,
                       const Arguments *arguments) {
    const Lesson *lesson = examination->lesson;
    const Assessment *assessment = examination->assessment;
    const bool passed = assessment->standing == STANDING_PASSED;
    json_t *cases = json_array();
    for (unsigned number = 1; number <= lesson->case_count; number++)
        json_array_append_new(cases, case_to_json(examination, number));
    const unsigned shown = case_to_show(examination, arguments);
    g_autoptr(Comparison) comparison = examination_case(examination, shown);
    g_autofree char *command = command_to_repeat(examination, arguments);
    g_autofree char *seed = g_strdup_printf("%" PRIu64, lesson->seed);
    const Lesson *next = workspace_next(desk->workspace, desk->course, lesson->id);

    json_t *object = json_pack("{s:i, s:s, s:s, s:b, s:s}", "format", 1, "lesson", lesson->id,
                               "backend", backend_name(backend_of(examination)), "passed", passed,
                               "standing", standing_name(assessment->standing));
    json_object_set_new(object, "failure",
                        passed ? json_null() : case_to_json(examination, assessment->case_number));
    json_object_set_new(object, "step", step_to_json(lesson, assessment->step));
    json_object_set_new(object, "steps", json_integer(lesson->step_count));
    json_object_set_new(object, "detour", json_boolean(lesson_is_detour(lesson, assessment->step)));
    json_object_set_new(object, "seed", json_string(seed));
    json_object_set_new(object, "cases", cases);
    json_object_set_new(object, "case", json_integer(shown));
    json_object_set_new(object, "command", json_text(command));
    json_object_set_new(object, "attempt",
                        comparison ? side_to_json(&comparison->broken) : json_null());
    json_object_set_new(object, "fixed",
                        comparison ? side_to_json(&comparison->fixed) : json_null());
    json_object_set_new(object, "next", next ? json_string(next->id) : json_null());
    return object;
}

// Text

static const char *quote_attempt(const char *file, const void *user_data) {
    const Comparison *comparison = user_data;
    return g_str_equal(file, comparison->lesson->file_name) ? comparison->broken.source : NULL;
}

// Only what bears on the flaw, so that the verdict stays on the screen.
static void show_evidence(Page *page, const Comparison *comparison, const Lesson *covered,
                          Flaw flaw, bool everything) {
    const RunResult *run = comparison->broken.run;
    const RunResult *simulated = comparison->broken.simulated;
    const RunPair pair = {{"yours", "fixed"}, {run, comparison->fixed.run}};
    const bool ran = run->outcome != OUTCOME_BUILD_FAILED;
    const bool misbehaved = flaw == FLAW_FINDING || flaw == FLAW_ENDING || flaw == FLAW_OUTPUT;

    page_gap(page);
    show_build_log(page, SIDE_LEFT, run);
    page_gap(page);
    if (ran && (everything || flaw == FLAW_CALL))
        show_calls_in_lesson(page, comparison->lesson, &pair);
    page_gap(page);
    if (ran && (everything || (misbehaved && !comparison->outputs_match) || flaw == FLAW_ENDING))
        show_output_diff(page, &pair, comparison->lesson->tolerance);
    page_gap(page);
    if (ran && run->outcome != OUTCOME_EXITED && (flaw == FLAW_CALL || flaw == FLAW_FINDING))
        show_outcome(page, SIDE_LEFT, run);
    show_first_failure(page, SIDE_LEFT, run);
    page_gap(page);
    if (simulated->findings->len > 0)
        show_findings(page, SIDE_LEFT, simulated, covered, quote_attempt, comparison);
    show_notes(page, run);
}

static void show_command(Page *page, const char *purpose, const char *command) {
    Line *line = page_add(page);
    line_addf(line, INK_FAINT, "%s: ", purpose);
    line_add(line, INK_CODE, command);
}

static void show_lesson_command(Page *page, const char *purpose, const char *name,
                                const Lesson *lesson) {
    g_autofree char *command = g_strdup_printf("cudalab %s %s", name, lesson->id);
    show_command(page, purpose, command);
}

static void show_onward(Page *page, const Desk *desk, const Lesson *lesson) {
    add_score(page_add(page), score_of(desk->workspace, desk->course, NULL));
    const bool assigned = lesson_is_sealed(lesson);
    if (assigned)
        page_say(page, INK_FAINT, "When it is graded, it may also be run with other arguments.");
    else
        show_lesson_command(page, "The whole lesson is now open", "read", lesson);
    const Lesson *next = workspace_next(desk->workspace, desk->course, lesson->id);
    if (!next) {
        page_say(page, INK_GOOD_STRONG,
                 assigned ? "That is all. `cudalab submit` makes the file to hand in."
                          : "That is the whole course. Well done!");
        return;
    }
    g_autoptr(Line) lead = line_of(INK_GOOD_STRONG, "Next: ");
    line_addf(lead, INK_ACCENT, "%s  ", next->file_name);
    page_say_under(page, lead, INK_PLAIN, next->title);
    show_lesson_command(page, "Read it", "read", next);
}

static void show_whereabouts(Page *page, const Examination *examination,
                             const Arguments *arguments) {
    const Lesson *lesson = examination->lesson;
    const Assessment *assessment = examination->assessment;
    g_autoptr(Line) lead = line_new();
    g_autoptr(Line) reach = line_new();
    add_standing(lead, assessment->standing);
    line_add(lead, INK_PLAIN, ". ");
    add_reach(reach, lesson, assessment);
    if (assessment->standing == STANDING_FAILED)
        page_wrap(page, lead, reach);
    if (assessment->step > 0 && *lesson->steps[assessment->step - 1].symptom)
        page_say(page, INK_PLAIN, lesson->steps[assessment->step - 1].symptom);

    g_autofree char *command = command_to_repeat(examination, arguments);
    show_command(page, "Run it again", command);
    if (assessment_ruling(assessment)->flaw == FLAW_BUDGET)
        show_lesson_command(page, "See the counts by line", "profile", lesson);
    if (assessment->standing == STANDING_FAILED && !lesson_withholds_hints(lesson))
        show_lesson_command(page, "Get a hint", "hint", lesson);
}

void show_report(Page *page, const Desk *desk, const Examination *examination,
                 const Arguments *arguments) {
    const Lesson *lesson = examination->lesson;
    const Assessment *assessment = examination->assessment;
    const unsigned shown = case_to_show(examination, arguments);
    const bool named = option_in(arguments->given, OPTION_CASE);
    g_autoptr(Line) title = line_of(INK_HEADING, lesson->file_name);
    line_add(title, INK_PLAIN, "  ");
    line_add_prose(title, INK_PLAIN, lesson->title);
    show_title(page, title, backend_of(examination));
    show_standing(page, lesson, assessment);
    if (named && shown != assessment->case_number)
        show_ruling(page, NULL, lesson, assessment, shown);

    g_autoptr(Comparison) comparison = examination_case(examination, shown);
    if (comparison)
        show_evidence(page, comparison, desk_covered(desk, lesson),
                      assessment->cases[shown - 1].flaw, named);
    page_gap(page);
    if (assessment->standing == STANDING_PASSED)
        show_onward(page, desk, lesson);
    else
        show_whereabouts(page, examination, arguments);
}
