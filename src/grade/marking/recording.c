#include "grade/marking/recording.h"

#include "course/judge/device_use.h"
#include "run/exec/run.h"

enum {
    // A kernel that does everything in one thread runs 32 times the instructions of its warp.
    LARGEST_WASTE = 100,
    // The simulator runs several times as many on a slow core with every check busy, so a kernel
    // meets its limit on instructions well before the one on time.
    INSTRUCTIONS_PER_SECOND = 1000 * 1000,
    // Where cuBLAS does the fixed program's work, nothing says how much a kernel would need. It
    // gets about what fits in the lesson's time.
    DELEGATED_INSTRUCTIONS_PER_SECOND = 20 * 1000 * 1000,

    CLOCK_FACTOR = 30,
    DISK_BYTES = 64 << 20,
};

static void limit_instructions(RunLimits *limits, const Lesson *lesson, const RunResult *fixed) {
    const uint64_t scaled = LARGEST_WASTE * run_cost(fixed, COST_INSTRUCTIONS);
    const double rate =
        run_used_blas(fixed) ? DELEGATED_INSTRUCTIONS_PER_SECOND : INSTRUCTIONS_PER_SECOND;
    limits->instructions = scaled + (uint64_t)(rate * lesson->limits.seconds);
    const uint64_t more_seconds = scaled / INSTRUCTIONS_PER_SECOND;
    limits->seconds += (double)more_seconds;
}

static RunRequest *request_for(const Terms *terms, const Attempt *attempt, unsigned case_number) {
    RunRequest *request = attempt_request(terms->lesson, attempt, case_number, terms->options);
    request->sim.counting = true;
    request->confinement = terms->confinement;
    request->limits.clock_factor = CLOCK_FACTOR;
    request->limits.disk_bytes = DISK_BYTES;
    if (terms->options->limits.build_seconds == 0)
        request->limits.build_seconds = MARKING_BUILD_SECONDS;
    const RunResult *fixed =
        terms->fixed ? case_results_at(terms->fixed, case_number)->simulated : NULL;
    if (fixed)
        limit_instructions(&request->limits, terms->lesson, fixed);
    return request;
}

static bool record_case(const Terms *terms, const Attempt *attempt, unsigned number, CaseRuns *runs,
                        GError **error) {
    g_autoptr(RunRequest) request = request_for(terms, attempt, number);
    runs->run = run_sync(request, terms->cancellable, NULL, NULL, error);
    if (!runs->run)
        return false;
    request->backend = BACKEND_SIM;
    runs->simulated = runs->run->backend == BACKEND_SIM
                          ? run_result_ref(runs->run)
                          : run_sync(request, terms->cancellable, NULL, NULL, error);
    return runs->simulated != NULL;
}

RunResult *record_perturbed(const Terms *terms, const Attempt *attempt, const CaseResults *results,
                            unsigned case_number, GError **error) {
    g_autoptr(RunRequest) request = request_for(terms, attempt, case_number);
    request_perturb(request, case_results_at(results, case_number)->simulated);
    return run_sync(request, terms->cancellable, NULL, NULL, error);
}

static bool was_not_built(const RunResult *run) {
    return run->outcome == OUTCOME_BUILD_FAILED || run->limit == LIMIT_BUILD_TIME;
}

static bool hung(const RunResult *run) {
    return run->outcome == OUTCOME_TIMED_OUT && run->limit != LIMIT_DEADLOCK;
}

// It gives up once two more cases have hung than have ended. So a program that always hangs costs
// two limits, and one that hangs on a single case loses only that.
static bool record_cases(const Terms *terms, const Attempt *attempt, CaseResults *results,
                         GError **error) {
    const CaseRuns *first = &results->cases[0];
    unsigned hangs = 0;
    for (unsigned i = 0; i < results->case_count; i++) {
        CaseRuns *runs = &results->cases[i];
        if (i > 0 && was_not_built(first->run))
            *runs = (CaseRuns){run_result_ref(first->run), run_result_ref(first->simulated)};
        else if (hangs >= (i - hangs) + 2)
            break;
        else if (!record_case(terms, attempt, i + 1, runs, error))
            return false;
        hangs += hung(runs->run) || hung(runs->simulated);
    }
    return true;
}

CaseResults *record(const Terms *terms, const Attempt *attempt, GError **error) {
    g_autoptr(CaseResults) results = case_results_new(terms->lesson, attempt->source);
    if (!record_cases(terms, attempt, results, error))
        return NULL;
    const unsigned probed = lesson_probed_case(terms->lesson);
    const RunResult *plain = case_results_at(results, probed)->simulated;
    if (plain && run_result_succeeded(plain)) {
        results->perturbed = record_perturbed(terms, attempt, results, probed, error);
        if (!results->perturbed)
            return NULL;
    }
    return g_steal_pointer(&results);
}
