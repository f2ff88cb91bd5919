#include "course/judge/verdict.h"

#include <inttypes.h>
#include <string.h>

#include "course/judge/device_use.h"
#include "course/judge/match_step.h"
#include "course/judge/quote.h"
#include "run/result/explain.h"

// One run of the attempt, beside the fixed program's on the same case and backend.
typedef struct {
    const Lesson *lesson;
    const Case *given;
    const RunResult *run;
    const RunResult *right;
} Hearing;

// nvcc writes `a.cu(12): error: ...`, and the host compiler `a.cu:12:5: error: ...`.
static Place place_of_build_error(const Hearing *hearing) {
    const char *file = hearing->lesson->file_name;
    g_autofree char *name = g_regex_escape_string(file, -1);
    g_autofree char *pattern = g_strconcat("^", name, "[(:](\\d+)\\S* (fatal )?error", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *log = run_output_text(hearing->run->errors);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, log, 0, &match))
        return NOWHERE;
    g_autofree char *line = g_match_info_fetch(match, 1);
    return (Place){file, (uint32_t)g_ascii_strtoull(line, NULL, 10)};
}

static Ruling rule_on_build(const Hearing *hearing) {
    if (hearing->run->outcome != OUTCOME_BUILD_FAILED)
        return NO_FLAW;
    g_autofree char *quote = quote_build_error(hearing->run);
    return ruling_new(FLAW_BUILD, place_of_build_error(hearing), "It does not build: nvcc says %s.",
                      quote);
}

static Ruling rule_on_calls(const Hearing *hearing) {
    const Call *call = run_result_first_failure(hearing->run);
    if (!call)
        return NO_FLAW;
    return ruling_new(FLAW_CALL, call->place, "%s%s at line %u gives %s.",
                      call->kernel ? "The launch of " : "", call->kernel ? call->kernel : call->api,
                      call->place.line, call->status_name);
}

static Ruling rule_on_findings(const Hearing *hearing) {
    const GArray *findings = hearing->run->findings;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = &g_array_index(findings, Finding, i);
        if (!finding_blocks(hearing->lesson, finding))
            continue;
        g_autofree char *line = g_strdup_printf(" at line %u", finding->place.line);
        return ruling_new(FLAW_FINDING, finding->place, "The simulator finds a fault%s: %s.",
                          finding->place.line > 0 ? line : "", finding_kind_title(finding->kind));
    }
    return NO_FLAW;
}

static Ruling rule_on_stop(const Hearing *hearing) {
    const RunResult *run = hearing->run;
    if (run->outcome == OUTCOME_EXITED)
        return NO_FLAW;
    if (run->outcome == OUTCOME_UNSUPPORTED)
        return ruling_new(FLAW_UNSUPPORTED, run->stopped_at,
                          "The simulator does not support %s. That is cudalab's limit, not your "
                          "mistake: to be judged, the program has to do without it.",
                          run->unsupported);
    g_autofree char *sentence = explain_outcome(run);
    return ruling_new(FLAW_ENDING, run->stopped_at, "%s", sentence);
}

static bool prints_all(const RunResult *run, GStrv texts) {
    g_autofree char *output = run_output_text(run->output);
    while (*texts && strstr(output, *texts))
        texts++;
    return *texts == NULL;
}

// How a refusal is worded and numbered is the student's choice.
static Ruling rule_on_refusal(const Hearing *hearing) {
    const RunResult *run = hearing->run;
    GStrv instead = hearing->given->or_prints;
    const bool worked = run_used_device(run);
    const bool refused = run->code != 0 && (!worked || run_used_device(hearing->right));
    if (refused || (instead && worked && run->code == 0 && prints_all(run, instead)))
        return NO_FLAW;

    g_autofree char *texts = instead ? g_strjoinv("\" and \"", instead) : NULL;
    g_autofree char *way_out =
        instead ? g_strdup_printf(", or else work with them and print \"%s\"", texts) : NULL;
    return ruling_new(FLAW_ENDING, NOWHERE,
                      "The fixed program refuses these arguments. This one must too, with an exit "
                      "status that is not 0 and before it launches anything%s.",
                      way_out ? way_out : "");
}

static Ruling rule_on_output(const Hearing *hearing) {
    g_autofree char *got = run_output_text(hearing->run->output);
    g_autofree char *right = run_output_text(hearing->right->output);
    const size_t line = output_first_difference(got, right, hearing->lesson->tolerance);
    if (line == 0)
        return NO_FLAW;
    g_autofree char *got_line = quote_line(got, line);
    g_autofree char *right_line = quote_line(right, line);
    return ruling_new(FLAW_OUTPUT, NOWHERE, "Line %zu of the output is %s, and should be %s.", line,
                      got_line, right_line);
}

static Ruling rule_on_exit(const Hearing *hearing) {
    if (hearing->run->code == 0)
        return NO_FLAW;
    return ruling_new(FLAW_ENDING, NOWHERE,
                      "The output is right, but the exit status is %d, not 0.", hearing->run->code);
}

static Ruling rule_on_budget(const Hearing *hearing) {
    const Budget *budget = &hearing->lesson->budget;
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        const uint64_t spent = run_cost(hearing->run, cost);
        const uint64_t allowed = budget_allows(budget, cost, hearing->right);
        if (spent > allowed)
            return ruling_new(FLAW_BUDGET, NOWHERE,
                              "The output is right, but the kernels take %" PRIu64 " %s. The "
                              "fixed program takes %" PRIu64 ", and up to %" PRIu64 " pass.",
                              spent, cost_unit(cost), run_cost(hearing->right, cost), allowed);
    }
    return NO_FLAW;
}

typedef Ruling (*Rule)(const Hearing *hearing);

// The first rule that is broken gives the reason, so causes come before their effects.
static Ruling rule_on_run(const Hearing *hearing) {
    static const Rule accepted[] = {rule_on_build,  rule_on_calls, rule_on_findings, rule_on_stop,
                                    rule_on_output, rule_on_exit,  rule_on_budget,   NULL};
    static const Rule refused[] = {rule_on_build, rule_on_calls,   rule_on_findings,
                                   rule_on_stop,  rule_on_refusal, NULL};
    Ruling ruling = NO_FLAW;
    for (const Rule *rule = case_is_refused(hearing->given) ? refused : accepted;
         *rule && ruling.flaw == FLAW_NONE; rule++)
        ruling = (*rule)(hearing);
    return ruling;
}

// Nobody can be held to the output of a fixed program that failed.
static Ruling rule_beside_fixed(const Hearing *hearing) {
    const RunResult *right = hearing->right;
    if (right && right->outcome == OUTCOME_EXITED && right->code == hearing->given->fixed.code)
        return rule_on_run(hearing);
    g_autofree char *ending = right ? explain_outcome(right) : g_strdup("It ran out of time.");
    return ruling_new(FLAW_LESSON, NOWHERE,
                      "This is not your mistake: the lesson's own fixed program fails here, so "
                      "there is nothing to compare with. %s",
                      ending);
}

// Hardware forgives too much, so what is right on a GPU must be right on the simulator too.
Ruling rule_on_case(const Lesson *lesson, unsigned number, const Transcript *attempt,
                    const Transcript *fixed) {
    const Case *given = &lesson->cases[number - 1];
    const CaseRuns *runs = transcript_case(attempt, number);
    const CaseRuns *right = transcript_case(fixed, number);
    if (!runs->run)
        return ruling_new(FLAW_UNTRIED, NOWHERE, "It was not run, as another ran out of time.");
    const Ruling ruling = rule_beside_fixed(&(Hearing){lesson, given, runs->run, right->run});
    if (ruling.flaw != FLAW_NONE || runs->simulated == runs->run)
        return ruling;

    Ruling simulated =
        rule_beside_fixed(&(Hearing){lesson, given, runs->simulated, right->simulated});
    g_autofree char *reason = simulated.reason;
    if (reason)
        simulated.reason =
            g_strconcat("It passes on the GPU, but not on the simulator. ", reason, NULL);
    return simulated;
}

static Standing standing_of(Flaw flaw) {
    if (flaw == FLAW_NONE)
        return STANDING_PASSED;
    const bool unproved = flaw == FLAW_UNTRIED || flaw == FLAW_UNSUPPORTED || flaw == FLAW_LESSON;
    return unproved ? STANDING_UNDECIDED : STANDING_FAILED;
}

// The first case with a mistake of the student's decides, or else the first that is undecided.
static void weigh(Assessment *assessment, unsigned number) {
    const Standing standing = standing_of(assessment->cases[number - 1].flaw);
    assessment->cases_passed += standing == STANDING_PASSED;
    if (standing == STANDING_PASSED || standing == assessment->standing ||
        assessment->standing == STANDING_FAILED)
        return;
    assessment->standing = standing;
    assessment->case_number = number;
}

static void weigh_provenance(Assessment *assessment, const Lesson *lesson,
                             const Transcript *attempt, const Transcript *fixed) {
    const Ruling ruling = rule_on_provenance(lesson, attempt, fixed);
    if (ruling.flaw == FLAW_NONE)
        return;
    assessment->standing = STANDING_FAILED;
    assessment->case_number = lesson_probed_case(lesson);
    assessment->cases[assessment->case_number - 1] = ruling;
    assessment->cases_passed = 0;
}

Assessment *assess(const Lesson *lesson, const Transcript *attempt, const Transcript *fixed) {
    Assessment *assessment = g_new(Assessment, 1);
    *assessment = (Assessment){.standing = STANDING_PASSED,
                               .cases = g_new0(Ruling, lesson->case_count),
                               .case_count = lesson->case_count};
    for (unsigned number = 1; number <= lesson->case_count; number++) {
        assessment->cases[number - 1] = rule_on_case(lesson, number, attempt, fixed);
        weigh(assessment, number);
    }

    if (assessment->standing == STANDING_PASSED)
        weigh_provenance(assessment, lesson, attempt, fixed);
    else if (assessment->standing == STANDING_FAILED)
        assessment->step = step_shown(lesson, attempt, fixed);
    if (assessment->standing == STANDING_PASSED)
        assessment->step = lesson_fixed_step(lesson);
    assessment->reached = lesson_is_detour(lesson, assessment->step) ? 0 : assessment->step;
    return assessment;
}

void assessment_free(Assessment *assessment) {
    for (unsigned i = 0; i < assessment->case_count; i++)
        g_free(assessment->cases[i].reason);
    g_free(assessment->cases);
    g_free(assessment);
}

const char *standing_name(Standing standing) {
    static const char *const names[] = {[STANDING_PASSED] = "passed",
                                        [STANDING_FAILED] = "failed",
                                        [STANDING_UNDECIDED] = "undecided"};
    return names[standing];
}
