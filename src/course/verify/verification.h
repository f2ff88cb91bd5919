// Proves lessons: the fixed program is right on every case, and each step shows what it claims.
#pragma once

#include <gio/gio.h>

#include "course/judge/expectation_match.h"
#include "course/lesson/course.h"

// One program on one case, held against one expectation.
typedef struct {
    unsigned step; // lesson_fixed_step for the fixed program
    unsigned case_number;
    const Expectation *expectation;
    RunResult *run; // NULL if the step's patch does not apply
    // The fixed program's probed case runs twice more on the simulator. Otherwise these are NULL.
    RunResult *repeated;
    RunResult *perturbed;
    Mismatches *mismatches;
} TestResult;

// A lesson's checks: the steps in order, and then the fixed program. A malformed lesson has none.
typedef struct {
    const CourseEntry *entry;
    GPtrArray *checks;   // of Check
    GPtrArray *warnings; // of char *: what the author should know, though it fails nothing
} LessonReport;

// Owns everything in it but the course's entries.
typedef struct {
    Backend backend;
    GPtrArray *proofs; // of Proof, in the order asked for
    double seconds;
} Verification;

// Neither function may be NULL.
typedef struct {
    void (*ran)(unsigned done, unsigned total, void *user_data); // counts programs
    void (*proved)(const LessonReport *report, void *user_data); // for each lesson, in order
    void *user_data;
} VerificationListener;

// Verifies `entries`, an array of CourseEntry, with up to `jobs` programs at a time. It turns the
// main loop until no process is left. A lesson that does not hold is a result;
// an error means that programs could not be run at all, or that it was cancelled.
Verification *verify_lessons(const GPtrArray *entries, const RunOptions *options, unsigned jobs,
                             GCancellable *cancellable, const VerificationListener *listener,
                             GError **error);

void verification_free(Verification *verification);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verification, verification_free)

static inline bool test_passed(const TestResult *check) {
    return check->mismatches->failures->len == 0;
}

static inline double test_seconds(const TestResult *check) {
    return check->run ? check->run->build_seconds + check->run->run_seconds : 0;
}

// An entry of `expect` for what a step really did. It is NULL unless the simulator could run the
// step, and the fixed program is right. The caller frees it.
char *test_observed(const LessonReport *report, const TestResult *check);

// "step 2, case 3" or "fixed, case 1"; with one case, only the first part. The caller frees it.
char *test_name(const LessonReport *report, const TestResult *check);

typedef struct {
    unsigned checks;
    unsigned failed;    // checks
    unsigned skipped;   // claims within checks
    unsigned malformed; // lessons
    double seconds;     // of building and running
} TestCounts;

TestCounts lesson_report_counts(const LessonReport *report);
TestCounts verification_counts(const Verification *verification);

static inline bool test_counts_passed(TestCounts counts) {
    return counts.failed == 0 && counts.malformed == 0;
}
