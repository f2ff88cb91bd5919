// Call lists, outcomes, nvcc's messages and findings.

#include <signal.h>

#include "samples.h"
#include "text/reports/calls.h"
#include "text/reports/findings.h"
#include "text/reports/fold.h"
#include "text/reports/outcome.h"
#include "text/reports/output.h"

enum { ILLEGAL_ADDRESS = 700 };

static void add_calls(RunResult *run, int times, const char *api, uint32_t line, int status) {
    for (int i = 0; i < times; i++)
        add_sample_call(run, api, line, status);
}

static void two_lists_are_folded_and_aligned(void **state G_GNUC_UNUSED) {
    g_autoptr(RunResult) broken = run_result_new(BACKEND_SIM);
    g_autoptr(RunResult) fixed = run_result_new(BACKEND_SIM);
    add_calls(broken, 6, "cudaMalloc", 24, 0);
    add_calls(broken, 3, "cudaFree", 30, ILLEGAL_ADDRESS);
    add_calls(fixed, 6, "cudaMalloc", 24, 0);
    add_calls(fixed, 1, "cudaMemcpy", 27, 0);
    add_calls(fixed, 1, "cudaFree", 31, 0);
    g_autoptr(Page) page = page_new(78);
    show_call_diff(page, &(RunPair){{"broken", "fixed"}, {broken, fixed}});
    assert_page_equal(
        page, "─ broken: exit 0 ────────────────────────┬─ fixed: exit 0 ────────────────────\n"
              "  24 cudaMalloc ×6           cudaSuccess │   24 cudaMalloc ×6  cudaSuccess\n"
              "                                         │   27 cudaMemcpy     cudaSuccess\n"
              "✗ 30 cudaFree    cudaErrorIllegalAddress │   31 cudaFree       cudaSuccess\n"
              "  30 cudaFree ×2 cudaErrorIllegalAddress │\n");
    const Line *failure = line_with(page, "✗");
    assert_true(failure->landmark);
    assert_ptr_equal(failure->subjects[SIDE_LEFT], run_result_first_failure(broken));
    assert_int_equal(failure->links[SIDE_LEFT].line, 30);
    assert_int_equal(failure->links[SIDE_RIGHT].line, 31);
}

static void a_narrow_list_shortens_only_success(void **state G_GNUC_UNUSED) {
    g_autoptr(RunResult) run = run_result_new(BACKEND_SIM);
    add_calls(run, 1, "cudaDeviceSynchronize", 7, 0);
    add_calls(run, 1, "cudaFree", 8, 0);
    add_calls(run, 1, "cudaFree", 9, ILLEGAL_ADDRESS);
    add_calls(run, 1, "launch", 10, 0);
    g_array_index(run->calls, Call, 3).kernel = "multiply<32>";
    g_array_index(run->calls, Call, 3).shape = "(2,2), (32,32)";
    g_autoptr(Page) page = page_new(32);
    show_calls(page, run);
    assert_page_equal(page, "   7 cudaDeviceSynchronize    ok\n"
                            "   8 cudaFree        cudaSuccess\n"
                            "✗  9 cudaFree\n"
                            "         cudaErrorIllegalAddress\n"
                            "  10 multiply<32><<<(2,2),\n"
                            "     (32,32)>>>      cudaSuccess\n");
}

static void a_loop_of_several_calls_is_shown_once(void **state G_GNUC_UNUSED) {
    g_autoptr(RunResult) run = run_result_new(BACKEND_SIM);
    for (int i = 0; i < 40000; i++) {
        add_calls(run, 2, "cudaMemset", 7, 0);
        add_calls(run, 1, "cudaMemcpy", 8, 0);
    }
    g_autoptr(Page) page = page_new(40);
    show_calls(page, run);
    assert_page_equal(page, "╭  7 cudaMemset ×80,000  cudaSuccess\n"
                            "╰  8 cudaMemcpy ×40,000  cudaSuccess\n");
}

static void folding_counts_every_call_and_keeps_the_failure(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 200; round++) {
        const int count = round == 0 ? 100000 : g_rand_int_range(random, 1, 1500);
        const int failure = g_rand_int_range(random, 0, count);
        const int lines = round == 0 ? 1000 : g_rand_int_range(random, 1, 6);
        g_autoptr(RunResult) run = run_result_new(BACKEND_SIM);
        for (int i = 0; i < count; i++)
            add_sample_call(run, "cudaFree", (uint32_t)g_rand_int_range(random, 1, lines + 1),
                            i >= failure ? ILLEGAL_ADDRESS : 0);

        g_autoptr(GArray) rows = fold_calls(run);
        assert_in_range(rows->len, 1, MAX_CALL_ROWS);
        uint64_t total = 0;
        int marked = 0;
        for (size_t i = 0; i < rows->len; i++) {
            const CallRow *row = &g_array_index(rows, CallRow, i);
            if (row->kind == ROW_FIRST_FAILURE) {
                assert_int_equal(total, failure);
                assert_int_equal(row->count, 1);
                marked++;
            }
            total += row->count;
        }
        assert_int_equal(total, count);
        assert_int_equal(marked, 1);

        g_autoptr(Page) page = page_new(g_rand_int_range(random, 40, 200));
        if (round % 10 == 0)
            show_call_diff(page, &(RunPair){{"a", "b"}, {run, run}});
        assert_page_is_safe(page);
    }
}

static void a_crash_names_its_signal_line_and_call(void **state G_GNUC_UNUSED) {
    g_autoptr(RunResult) run = run_result_new(BACKEND_SIM);
    const Call inside = {.api = "cuLaunchKernel", .arguments = "", .place = {"a.cu", 61}};
    run->outcome = OUTCOME_SIGNALLED;
    run->code = SIGSEGV;
    run->stopped_at = inside.place;
    run->stopped_in = g_memdup2(&inside, sizeof inside);
    g_autoptr(Page) page = page_new(200);
    show_calls(page, run);
    assert_page_equal(page, "✗ 61 cuLaunchKernel  SIGSEGV\n");
    show_outcome(page, SIDE_LEFT, run);
    assert_int_equal(line_with(page, "a.cu:61")->links[SIDE_LEFT].line, 61);
}

static void what_the_simulator_lacks_is_no_failure(void **state G_GNUC_UNUSED) {
    g_autoptr(RunResult) run = run_result_new(BACKEND_SIM);
    run->outcome = OUTCOME_UNSUPPORTED;
    run->unsupported = "textures";
    g_autoptr(Page) page = page_new(200);
    show_calls(page, run);
    show_outcome(page, SIDE_LEFT, run);
    show_output_diff(page, &(RunPair){{"a", "b"}, {run, run}}, (Tolerance){0});
    g_autofree char *text = page_text(page);
    assert_contains(text, "does not support textures");
    assert_lacks(text, "✗");
    assert_lacks(text, "✓");
}

static void the_first_failure_is_explained(void **state G_GNUC_UNUSED) {
    g_autoptr(RunResult) run = run_result_new(BACKEND_SIM);
    g_autoptr(Page) page = page_new(400);
    show_first_failure(page, SIDE_LEFT, run);
    assert_page_equal(page, "");
    add_calls(run, 2, "cudaMemcpy", 30, ILLEGAL_ADDRESS);
    show_first_failure(page, SIDE_LEFT, run);
    assert_page_contains(page, "✗ cudaErrorIllegalAddress (700) from cudaMemcpy at line 30: a ");
}

static void compiler_messages_link_to_their_lines(void **state G_GNUC_UNUSED) {
    g_autoptr(RunResult) run = run_result_new(BACKEND_SIM);
    run->build_log = "my file.cu(12): error: identifier \"n\" is undefined\n"
                     "      return n;\n"
                     "\n"
                     "b.cuh(3): warning #177-D: variable unused\n"
                     "c.cu:7:10: fatal error: x.h: No such file\n"
                     "nvcc fatal   : Unsupported gpu architecture 'sm_20'\n"
                     "1 error detected in the compilation of \"a.cu\".\n";
    g_autoptr(Page) page = page_new(80);
    show_build_log(page, SIDE_RIGHT, run);
    assert_page_equal(page, run->build_log);
    assert_string_equal(line_with(page, "undefined")->links[SIDE_RIGHT].file, "my file.cu");
    assert_int_equal(line_with(page, "return n")->links[SIDE_RIGHT].line, 12);
    assert_int_equal(line_with(page, "unused")->links[SIDE_RIGHT].line, 3);
    assert_int_equal(line_with(page, "x.h")->links[SIDE_RIGHT].line, 7);
    assert_int_equal(line_with(page, "sm_20")->links[SIDE_RIGHT].line, 0);
    assert_true(line_with(page, "sm_20")->landmark);
    assert_false(line_with(page, "detected")->landmark);
}

static const char *tiny_source(const char *file G_GNUC_UNUSED, const void *data G_GNUC_UNUSED) {
    return "alloc(p);\n    p[9] = 1;\n";
}

static void a_finding_shows_its_lines_count_and_repair(void **state G_GNUC_UNUSED) {
    g_autoptr(RunResult) run = run_result_new(BACKEND_SIM);
    const Related related = {{"a.cu", 1}, "allocated here"};
    const Finding finding = {.kind = FINDING_USE_AFTER_FREE,
                             .place = {"a.cu", 2},
                             .message = "thread 9 writes \033[2J",
                             .kernel = "fill",
                             .launch = {"a.cu", 40},
                             .count = 1200,
                             .related = g_memdup2(&related, sizeof related),
                             .related_count = 1};
    g_array_append_val(run->findings, finding);
    g_autoptr(Page) page = page_new(80);
    show_findings(page, SIDE_LEFT, run, NULL, tiny_source, NULL);
    assert_page_contains(page, "1 finding from the simulator:\n\n"
                               "✗ Use after free ×1,200  error in fill at a.cu:2\n"
                               "  thread 9 writes ^[[2J\n"
                               "     2 │ p[9] = 1;\n"
                               "     1 │ alloc(p);  ← allocated here\n"
                               "  ↳ a.cu:40: launched here\n"
                               "  Usual repair: Free");
    assert_int_equal(line_with(page, "alloc(p)")->links[SIDE_LEFT].line, 1);
}

static void calls_in_several_files_are_named_by_file(void **state G_GNUC_UNUSED) {
    g_autoptr(RunResult) run = run_result_new(BACKEND_SIM);
    add_calls(run, 1, "cudaMalloc", 7, 0);
    add_calls(run, 1, "cudaFree", 7, ILLEGAL_ADDRESS);
    g_array_index(run->calls, Call, 1).place.file = "lib/pool.h";
    g_autoptr(Page) page = page_new(200);
    show_calls(page, run);
    assert_page_equal(page, "    a.cu:7 cudaMalloc  cudaSuccess\n"
                            "✗ pool.h:7 cudaFree    cudaErrorIllegalAddress\n");
    show_first_failure(page, SIDE_LEFT, run);
    assert_page_contains(page, "from cudaFree at lib/pool.h:7: ");
}

// "cudaFree ×2  device#1" would read as a double free.
static void a_folded_row_says_when_its_arguments_are_only_the_firsts(void **state G_GNUC_UNUSED) {
    g_autoptr(RunResult) run = run_result_new(BACKEND_SIM);
    add_calls(run, 2, "cudaSetDevice", 7, 0);
    add_calls(run, 2, "cudaFree", 8, 0);
    const char *const arguments[] = {"0", "0", "device#1", "device#2"};
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++)
        g_array_index(run->calls, Call, i).arguments = arguments[i];
    g_autoptr(Page) page = page_new(80);
    show_calls(page, run);
    assert_page_equal(page, "   7 cudaSetDevice ×2  cudaSuccess  0\n"
                            "   8 cudaFree ×2       cudaSuccess  first: device#1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_lists_are_folded_and_aligned),
        cmocka_unit_test(a_narrow_list_shortens_only_success),
        cmocka_unit_test(a_loop_of_several_calls_is_shown_once),
        cmocka_unit_test(folding_counts_every_call_and_keeps_the_failure),
        cmocka_unit_test(a_crash_names_its_signal_line_and_call),
        cmocka_unit_test(what_the_simulator_lacks_is_no_failure),
        cmocka_unit_test(the_first_failure_is_explained),
        cmocka_unit_test(compiler_messages_link_to_their_lines),
        cmocka_unit_test(a_finding_shows_its_lines_count_and_repair),
        cmocka_unit_test(calls_in_several_files_are_named_by_file),
        cmocka_unit_test(a_folded_row_says_when_its_arguments_are_only_the_firsts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
