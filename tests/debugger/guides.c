// Guided stops: that each core lesson's opens where it says and shows what it tells of, and the
// command line's part in choosing the program.

#include "support/check.h"
#include "support/scratch.h"

#define SQUARES "lessons/squares/lesson.yaml"

static void assert_shows(const Invocation *run, const char *pattern) {
    if (!g_regex_match_simple(pattern, run->out, G_REGEX_MULTILINE, 0))
        fail_msg("The output lacks /%s/:\n%s%s", pattern, run->out, run->err);
}

static Invocation *open_guided(const char *lesson, const char *commands) {
    const Launch launch = {.input = commands,
                           .environment = WORDS("LC_ALL=C.UTF-8", "COLUMNS=200")};
    Invocation *run = invoke(launch, WORDS("debug", lesson, "--guided", "--time-limit", "600"));
    assert_status(run, 0);
    return run;
}

TEST(pointer_matrix_opens_at_the_unfilled_row_table) {
    g_autoptr(Invocation) run = open_guided("pointer-matrix", "");
    assert_shows(run, "▶ +matrix\\[i\\]\\[j\\] = 1;");
    assert_shows(run, "2 × int \\*(.*\n)+ *0 │ *\\[\\?r\\] +\\?r +!r +!r +!r$");
    assert_shows(run, "^◆ This is the table");
}

TEST(tiled_segfault_opens_at_the_write_past_the_tile) {
    g_autoptr(Invocation) run = open_guided("tiled-segfault", "print blockDim\n");
    assert_shows(run, "thread \\(16,15\\)(.*\n)+.*▶ +tile_b\\[y\\]\\[x\\] =");
    assert_shows(run, "^15 │( +\\d+W){16}\n16 │ *\\[!W\\]");
    assert_shows(run, "x = 32, y = 32");
}

// A holds i % 17 - 8 at index i.
TEST(batched_sgemm_opens_at_the_matrix_as_cublas_reads_it) {
    g_autoptr(Invocation) run = open_guided("batched-sgemm", "");
    assert_shows(run, "▶ +check\\(cublasSgemmStridedBatched");
    assert_shows(run, "× float, columns of 20.*\n.*\n 0 │ *\\[-8r\\] *-5r +-2r.*\n 1 │ +-7r +-4r");
    assert_shows(run, "^ 8 │ +0r +3r");
}

TEST(kernel_arguments_opens_at_the_misread_parameter) {
    g_autoptr(Invocation) run = open_guided("kernel-arguments", "print/x n\n");
    assert_shows(run, "▶ +size_t first(.*\n)+ +n += 4295032832(.*\n)+\\$1 = 0x100010000");
}

TEST(dynamic_cublas_opens_as_the_parent_reads_before_its_child_has_run) {
    g_autoptr(Invocation) run = open_guided("dynamic-cublas", "next-kernel\n");
    assert_shows(run, "run › take_trace(.*\n)+.*▶ +sum \\+= job->c");
    assert_shows(run, "^ 0 │ *\\[0R\\]( +0){15}\n( *\\d+ │( +0){16}\n){15}");
    assert_shows(run, "^◆ (.*\n)+sgemm_grid .*child");
}

static Invocation *debug_squares(const char *guide, const char *const *arguments) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    g_autofree char *guided = g_strdup_printf("    guide: %s\n    expect:", guide);
    scratch_replace(scratch, SQUARES, "    expect:", guided);
    return invoke(IN_WORKSPACE(scratch), arguments);
}

TEST(a_stop_that_cannot_be_reached_or_shown_fails) {
    static const char *const cases[][2] = {
        {"{line: no such code, says: Look.}", "No line of squares.cu has \"no such code\""},
        {"{call: cudaMalloc, time: 9, says: Look.}", "no such call of cudaMalloc"},
        {"{finding: race, says: Look.}", "no such finding as \"race\""},
        {"{call: launch, array: nope, says: Look.}", "no variable `nope`"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Invocation) run =
            debug_squares(cases[i][0], WORDS("debug", "squares", "--guided"));
        assert_status(run, 1);
        assert_contains(run->err, cases[i][1]);
        assert_lacks(run->out, "Look.");
    }
}

TEST(a_malformed_guide_is_reported_with_its_line) {
    static const char *const cases[][2] = {
        {"{says: Look.}", "just one of"},
        {"{call: launch, finding: race, says: Look.}", "just one of"},
        {"{call: launch}", "says"},
        {"{call: launch, if: i > 0, says: Look.}", "\"if\" goes with \"line\""},
        {"{finding: rase, says: Look.}", "\"race\""},
        {"{call: launch, show: arrays, says: Look.}", "\"array\""},
        {"{call: launch, case: 9, says: Look.}", "case"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Invocation) run = debug_squares(cases[i][0], WORDS("debug", "squares"));
        assert_status(run, 2);
        assert_contains(run->err, "lesson.yaml:");
        assert_contains(run->err, cases[i][1]);
    }
}

TEST(a_covered_step_stays_covered) {
    g_autoptr(Scratch) scratch = scratch_new_workspace();
    g_autoptr(Invocation) later = cudalab_in(scratch, "debug", "squares", "--step", "2");
    assert_status(later, 2);
    assert_contains(later->err, "covered");

    Launch launch = IN_WORKSPACE(scratch);
    launch.input = "info findings\n";
    g_autoptr(Invocation) attempt = invoke(launch, WORDS("debug", "squares"));
    assert_shows(attempt, "^1 . .* at squares.cu:");
    assert_lacks(attempt->out, "repair");

    invocation_free(cudalab_in(scratch, "hint", "squares", "--solution"));
    g_autoptr(Invocation) solution_shown = cudalab_in(scratch, "debug", "squares", "--step", "2");
    assert_status(solution_shown, 0);
}

TEST(a_program_that_does_not_build_fails_with_the_message) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *path = scratch_write(scratch, "slip.cu", "#error a slip\n");
    g_autoptr(Invocation) run = cudalab("debug", path);
    assert_status(run, 1);
    assert_contains(run->out, "did not build");
    assert_contains(run->out, "a slip");

    g_autoptr(Invocation) on_gpu = cudalab("debug", path, "--backend", "gpu");
    assert_status(on_gpu, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pointer_matrix_opens_at_the_unfilled_row_table),
        cmocka_unit_test(tiled_segfault_opens_at_the_write_past_the_tile),
        cmocka_unit_test(batched_sgemm_opens_at_the_matrix_as_cublas_reads_it),
        cmocka_unit_test(kernel_arguments_opens_at_the_misread_parameter),
        cmocka_unit_test(dynamic_cublas_opens_as_the_parent_reads_before_its_child_has_run),
        cmocka_unit_test(a_stop_that_cannot_be_reached_or_shown_fails),
        cmocka_unit_test(a_malformed_guide_is_reported_with_its_line),
        cmocka_unit_test(a_covered_step_stays_covered),
        cmocka_unit_test(a_program_that_does_not_build_fails_with_the_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
