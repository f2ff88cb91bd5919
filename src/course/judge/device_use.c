#include "course/judge/device_use.h"

#include <inttypes.h>
#include <string.h>

#include "course/judge/quote.h"

// A better algorithm may need several times fewer instructions. A kernel that is only there for
// show needs far fewer.
enum { LARGEST_SAVING = 20 };

static bool is_launch(const Call *call) {
    return call->kernel != NULL;
}

// The rest of cuBLAS only manages handles and moves data.
static bool is_blas_routine(const Call *call) {
    return g_str_has_prefix(call->api, "cublas") &&
           !g_regex_match_simple("^cublas(Create|Destroy|Set|Get|Logger)", call->api, 0, 0);
}

static bool has_call(const RunResult *run, bool (*test)(const Call *call)) {
    for (guint i = 0; i < run->calls->len; i++)
        if (test(&g_array_index(run->calls, Call, i)))
            return true;
    return false;
}

bool run_used_blas(const RunResult *run) {
    return has_call(run, is_blas_routine);
}

bool run_used_device(const RunResult *run) {
    return run_cost(run, COST_INSTRUCTIONS) > 0 || has_call(run, is_launch) || run_used_blas(run);
}

// The device's work

typedef struct {
    uint64_t instructions;
    bool used_blas;
} DeviceWork;

static DeviceWork work_of(const Lesson *lesson, const CaseResults *results) {
    DeviceWork work = {0};
    for (unsigned i = 0; i < lesson->case_count; i++) {
        if (case_is_refused(&lesson->cases[i]))
            continue;
        work.instructions += run_cost(results->cases[i].simulated, COST_INSTRUCTIONS);
        work.used_blas |= run_used_blas(results->cases[i].simulated);
    }
    return work;
}

static CaseVerdict judge_work(const Lesson *lesson, const CaseResults *attempt,
                              const CaseResults *fixed) {
    const DeviceWork done = work_of(lesson, attempt);
    const DeviceWork needed = work_of(lesson, fixed);
    if (done.instructions == 0 && !done.used_blas && (needed.instructions > 0 || needed.used_blas))
        return case_verdict_new(
            FAILURE_IDLE_DEVICE, NOWHERE,
            "The output is right, but no kernel runs. The work has to be done on "
            "the GPU.");

    // What cuBLAS does in place of a kernel is not counted in instructions.
    const bool blas_replaces_kernel = done.used_blas && !needed.used_blas;
    if (!blas_replaces_kernel && done.instructions < needed.instructions / LARGEST_SAVING)
        return case_verdict_new(FAILURE_IDLE_DEVICE, NOWHERE,
                                "The output is right, but the kernels run %" PRIu64 " instructions "
                                "where the fixed program's need %" PRIu64
                                ". The work has to be done "
                                "on the GPU.",
                                done.instructions, needed.instructions);
    return CASE_PASSED;
}

// The perturbed run

typedef struct {
    GStrv plain;
    GStrv perturbed;
    size_t perturbed_count;
} PerturbedOutput;

static GStrv lines_of(const RunResult *run) {
    g_autofree char *text = run_output_text(run->output);
    return g_strsplit(g_strchomp(text), "\n", -1);
}

static PerturbedOutput perturbed_output_of(const RunResult *plain, const RunResult *perturbed) {
    PerturbedOutput output = {lines_of(plain), lines_of(perturbed), 0};
    output.perturbed_count = g_strv_length(output.perturbed);
    return output;
}

static void perturbed_output_clear(PerturbedOutput *output) {
    g_strfreev(output->plain);
    g_strfreev(output->perturbed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PerturbedOutput, perturbed_output_clear)

static bool line_changed(const PerturbedOutput *output, size_t index, Tolerance tolerance) {
    return index >= output->perturbed_count ||
           output_first_difference(output->perturbed[index], output->plain[index], tolerance) > 0;
}

bool output_was_perturbed(const RunResult *plain, const RunResult *perturbed, Tolerance tolerance) {
    g_autofree char *before = run_output_text(plain->output);
    g_autofree char *after = run_output_text(perturbed->output);
    return output_first_difference(after, before, tolerance) > 0;
}

// Returns the first line, from 1, that ought to have changed and did not, if most such lines did
// not; otherwise 0. A few may stay the same, as where cudaMemset does what a kernel did.
static size_t first_unchanged_line(const PerturbedOutput *attempt, const PerturbedOutput *fixed,
                                   Tolerance tolerance) {
    // If perturbing adds or removes lines of the fixed program's output, lines cannot be compared
    // by number.
    if (fixed->perturbed_count != g_strv_length(fixed->plain))
        return 0;
    size_t expected = 0;
    size_t unchanged = 0;
    size_t first = 0;
    for (size_t i = 0; fixed->plain[i] && attempt->plain[i]; i++) {
        if (!line_changed(fixed, i, tolerance))
            continue;
        expected++;
        if (!line_changed(attempt, i, tolerance) && unchanged++ == 0)
            first = i + 1;
    }
    return 2 * unchanged > expected ? first : 0;
}

#define PERTURBED "With the GPU's results changed on purpose, "

static CaseVerdict judge_perturbation(const Lesson *lesson, const CaseResults *attempt,
                                      const CaseResults *fixed) {
    const Tolerance tolerance = lesson->tolerance;
    const RunResult *plain = case_results_at(attempt, lesson_perturbed_case(lesson))->simulated;
    const RunResult *right = case_results_at(fixed, lesson_perturbed_case(lesson))->simulated;
    if (!fixed->perturbed || !output_was_perturbed(right, fixed->perturbed, tolerance))
        return CASE_PASSED;
    if (!attempt->perturbed || !output_was_perturbed(plain, attempt->perturbed, tolerance))
        return case_verdict_new(FAILURE_IGNORED_DEVICE, NOWHERE,
                                "The output is right, but does not come from the GPU. " PERTURBED
                                "the program printed the same.");

    g_auto(PerturbedOutput) actual = perturbed_output_of(plain, attempt->perturbed);
    g_auto(PerturbedOutput) expected = perturbed_output_of(right, fixed->perturbed);
    const size_t line = first_unchanged_line(&actual, &expected, tolerance);
    if (line > 0) {
        g_autofree char *quote = quote_line(actual.plain[line - 1], 1);
        return case_verdict_new(
            FAILURE_IGNORED_DEVICE, NOWHERE,
            "The output is right, but most of it does not come from the GPU. " PERTURBED
            "its line %zu was still %s.",
            line, quote);
    }
    if (run_result_exited_with_zero(attempt->perturbed) &&
        !run_result_exited_with_zero(fixed->perturbed))
        return case_verdict_new(
            FAILURE_NO_CHECK, NOWHERE,
            "The program no longer checks its results. " PERTURBED
            "it still exited with 0. Put back the check, and the exit status that "
            "reports it.");
    return CASE_PASSED;
}

CaseVerdict judge_device_use(const Lesson *lesson, const CaseResults *attempt,
                             const CaseResults *fixed) {
    const CaseVerdict work = judge_work(lesson, attempt, fixed);
    return work.failure != FAILURE_NONE ? work : judge_perturbation(lesson, attempt, fixed);
}
