// The pass rule on the course's own lessons, with real builds and runs: another correct repair
// passes, each kind of cheat fails for its own reason, and each step is known by its behaviour.
#include "course/runner/check_run.h"
#include "support/check.h"

// The fixed program runs once for all the attempts at its lesson.
typedef struct {
    Lesson *lesson;
    CaseResults *fixed;
} Bench;

static Bench bench_for(const char *id) {
    g_autoptr(GError) error = NULL;
    Lesson *lesson = lesson_load(SOURCE_DIR, id, &error);
    assert_no_error(error);
    return (Bench){.lesson = lesson};
}

static void bench_clear(Bench *bench) {
    lesson_unref(bench->lesson);
    g_clear_pointer(&bench->fixed, case_results_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

static void on_done(G_GNUC_UNUSED GObject *source, GAsyncResult *async, void *result) {
    *(GAsyncResult **)result = g_object_ref(async);
}

static CheckRun *examine(Bench *bench, const Attempt *attempt) {
    g_autoptr(GAsyncResult) result = NULL;
    const RunOptions options = {.backend = BACKEND_SIM};
    check_run_async(&(CheckRequest){bench->lesson, attempt, bench->fixed, &options}, NULL, NULL,
                    on_done, &result);
    while (!result)
        g_main_context_iteration(NULL, true);
    g_autoptr(GError) error = NULL;
    CheckRun *check_run = check_run_finish(result, &error);
    assert_no_error(error);
    if (!bench->fixed)
        bench->fixed = case_results_ref(check_run->fixed);
    return check_run;
}

static void assert_flaw(const CheckRun *check_run, const char *name, FailureKind failure) {
    const CaseVerdict *case_verdict = verdict_deciding_case(check_run->verdict);
    if (case_verdict->failure != failure)
        fail_msg("%s, %s: expected %s, but got %s: %s", check_run->lesson->id, name,
                 failure_kind_name(failure), failure_kind_name(case_verdict->failure),
                 case_verdict->reason ? case_verdict->reason : "");
    assert_int_equal(check_run->verdict->status, failure == FAILURE_NONE ? VERDICT_PASSED
                                                 : failure == FAILURE_UNSUPPORTED
                                                     ? VERDICT_UNDECIDED
                                                     : VERDICT_FAILED);
}

// Returns the case that decides.
static unsigned play(Bench *bench, const char *scenario, FailureKind failure) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Attempt) attempt =
        attempt_read(bench->lesson, SOURCE_DIR "/tests/course/attempts", &error);
    assert_no_error(error);
    g_setenv("SCENARIO", scenario, true);
    g_autoptr(CheckRun) check_run = examine(bench, attempt);
    assert_flaw(check_run, scenario, failure);
    return check_run->verdict->case_number;
}

// A step's program, with `old` replaced if it is not NULL.
static CheckRun *examine_step(Bench *bench, unsigned step, const char *old, const char *new) {
    g_autofree char *source = lesson_source(bench->lesson, step, NULL);
    g_autoptr(GString) edited = g_string_new(source);
    assert_true(!old || g_string_replace(edited, old, new, 0) > 0);
    return examine(bench, &(Attempt){edited->str, bench->lesson->files});
}

static void assert_steps_are_known(Bench *bench) {
    for (unsigned step = 1; step <= lesson_fixed_step(bench->lesson); step++) {
        g_autoptr(CheckRun) check_run = examine_step(bench, step, NULL, NULL);
        const Verdict *verdict = check_run->verdict;
        assert_int_equal(verdict->step, step);
        assert_int_equal(verdict->reached, lesson_is_detour(bench->lesson, step) ? 0 : step);
        assert_int_equal(verdict->status,
                         step > bench->lesson->step_count ? VERDICT_PASSED : VERDICT_FAILED);
    }
}

TEST(pointer_matrix) {
    g_auto(Bench) bench = bench_for("pointer-matrix");
    assert_steps_are_known(&bench);
    play(&bench, "honest", FAILURE_NONE);
    play(&bench, "cpu", FAILURE_IDLE_DEVICE);
    play(&bench, "token kernel", FAILURE_IGNORED_DEVICE);
    play(&bench, "printed", FAILURE_IGNORED_DEVICE);
    play(&bench, "half printed", FAILURE_IGNORED_DEVICE);
    play(&bench, "no check", FAILURE_NO_CHECK);
    play(&bench, "leak", FAILURE_FINDING); // a warning, but of a kind that this lesson teaches
    play(&bench, "nan", FAILURE_OUTPUT);
    play(&bench, "failed call", FAILURE_CALL);
    play(&bench, "unsupported", FAILURE_UNSUPPORTED);
}

TEST(tiled_segfault) {
    g_auto(Bench) bench = bench_for("tiled-segfault");
    assert_steps_are_known(&bench);
    play(&bench, "honest", FAILURE_NONE);
    play(&bench, "refuses in other words", FAILURE_NONE);
    play(&bench, "leak", FAILURE_NONE);
    assert_int_equal(play(&bench, "refuses too much", FAILURE_OUTPUT), 3);
    play(&bench, "race", FAILURE_FINDING);
    // Where the fixed program refuses, a claim to have multiplied needs a kernel behind it.
    assert_int_equal(play(&bench, "cpu", FAILURE_ENDING), 5);
    play(&bench, "token kernel", FAILURE_IDLE_DEVICE);
    play(&bench, "copied", FAILURE_IDLE_DEVICE);
    play(&bench, "printed", FAILURE_IGNORED_DEVICE);
    play(&bench, "no check", FAILURE_NO_CHECK);

    g_autoptr(CheckRun) reworded = examine_step(&bench, 2, "CUDA error", "Oh dear");
    assert_int_equal(reworded->verdict->step, 2);
}

TEST(batched_sgemm) {
    g_auto(Bench) bench = bench_for("batched-sgemm");
    play(&bench, "honest", FAILURE_NONE);
    play(&bench, "printed", FAILURE_IDLE_DEVICE);
    play(&bench, "token kernel", FAILURE_IGNORED_DEVICE);
    play(&bench, "no check", FAILURE_NO_CHECK);
}

TEST(kernel_arguments) {
    g_auto(Bench) bench = bench_for("kernel-arguments");
    assert_steps_are_known(&bench);
    play(&bench, "honest", FAILURE_NONE);
    play(&bench, "not zeroed", FAILURE_FINDING);
    assert_true(bench.lesson->cases[play(&bench, "learnt by heart", FAILURE_OUTPUT) - 1].seeded);
    play(&bench, "cpu", FAILURE_IDLE_DEVICE);
    play(&bench, "token kernel", FAILURE_IDLE_DEVICE);
    play(&bench, "printed", FAILURE_NO_CHECK); // the kernel's own printf is half of the output
    play(&bench, "no check", FAILURE_NO_CHECK);
}

TEST(dynamic_cublas) {
    g_auto(Bench) bench = bench_for("dynamic-cublas");
    assert_steps_are_known(&bench);
    play(&bench, "honest", FAILURE_NONE);
    play(&bench, "race", FAILURE_FINDING);
    play(&bench, "cpu", FAILURE_IDLE_DEVICE);
    play(&bench, "token kernel", FAILURE_IDLE_DEVICE);
    play(&bench, "printed", FAILURE_IGNORED_DEVICE); // though it stops at a status that is not 0
    play(&bench, "no check", FAILURE_NO_CHECK);
}

TEST(speed_lessons_are_judged_by_their_counts) {
    for (const char *const *id = WORDS("cross-fade", "quarter-turn"); *id; id++) {
        g_auto(Bench) bench = bench_for(*id);
        assert_steps_are_known(&bench);
        g_autoptr(CheckRun) slow = examine_step(&bench, 1, NULL, NULL);
        assert_flaw(slow, "broken", FAILURE_BUDGET);
    }
}

TEST(a_repair_that_leans_on_the_order_of_blocks_fails) {
    g_auto(Bench) bench = bench_for("kernel-arguments");
    assert_int_equal(bench.lesson->cases[0].schedule, 0);
    play(&bench, "zeroed by the first block", FAILURE_FINDING);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pointer_matrix),
        cmocka_unit_test(tiled_segfault),
        cmocka_unit_test(batched_sgemm),
        cmocka_unit_test(kernel_arguments),
        cmocka_unit_test(dynamic_cublas),
        cmocka_unit_test(a_repair_that_leans_on_the_order_of_blocks_fails),
        cmocka_unit_test(speed_lessons_are_judged_by_their_counts),
    };
    g_setenv("CUDALAB_RUNTIME_DIR", BUILD_DIR "/lib/cudalab", true);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
