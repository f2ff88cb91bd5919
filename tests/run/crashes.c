// A crash gives its signal, its line and the CUDA call that it happened inside.
#include <signal.h>

#include "run/result/explain.h"
#include "support/running.h"

#define TROUBLES "troubles.cu"

static RunResult *crash(const char *scene, int signal) {
    RunResult *result = run_scene(TROUBLES, scene);
    assert_string_equal(outcome_name(result->outcome), "signalled");
    assert_string_equal(signal_name(result->code), signal_name(signal));
    assert_marked(result->stopped_at, TROUBLES, scene);
    return result;
}

TEST(each_kind_of_crash_has_its_line) {
    static const struct {
        const char *scene;
        int signal;
    } crashes[] = {{"library", SIGSEGV},
                   {"bad call", SIGSEGV},
                   {"smashed", SIGSEGV},
                   {"divide", SIGFPE},
                   {"throw", SIGABRT}};
    for (size_t i = 0; i < G_N_ELEMENTS(crashes); i++) {
        g_autoptr(RunResult) result = crash(crashes[i].scene, crashes[i].signal);
        assert_null(result->stopped_in);
        assert_int_equal(result->notes->len, 0);
    }
}

TEST(lines_printed_before_a_crash_are_kept) {
    g_autoptr(RunResult) result = crash("null", SIGSEGV);
    g_autofree char *output = run_output_text(result->output);
    assert_string_equal(output, "before\n");
}

TEST(an_assert_names_the_users_file) {
    g_autoptr(RunResult) result = crash("assert", SIGABRT);
    g_autofree char *errors = run_output_text(result->errors);
    assert_true(g_str_has_prefix(errors, "troubles: troubles.cu:"));
}

TEST(a_stack_overflow_is_called_one) {
    for (const char *const *scene = WORDS("recursion", "large array"); *scene; scene++) {
        g_autoptr(RunResult) result = crash(*scene, SIGSEGV);
        assert_int_equal(result->notes->len, 1);
        assert_contains(result->notes->pdata[0], "stack overflowed");
    }
}

TEST(a_crash_inside_cuda_names_the_call_and_its_kernel) {
    g_autoptr(RunResult) result = crash("wild argument", SIGSEGV);
    assert_string_equal(result->stopped_in->kernel, "spin");
    assert_int_equal(result->calls->len, 1);
    g_autofree char *summary = explain_outcome(result);
    assert_true(g_str_has_suffix(summary, ", inside cuLaunchKernel."));
}

TEST(a_forks_crash_is_not_the_programs) {
    g_autoptr(RunResult) result = run_scene(TROUBLES, "child crashes");
    assert_int_equal(result->outcome, OUTCOME_EXITED);
    assert_int_equal(result->code, 3);
    assert_null(result->stopped_at.file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_crash_has_its_line),
        cmocka_unit_test(lines_printed_before_a_crash_are_kept),
        cmocka_unit_test(an_assert_names_the_users_file),
        cmocka_unit_test(a_stack_overflow_is_called_one),
        cmocka_unit_test(a_crash_inside_cuda_names_the_call_and_its_kernel),
        cmocka_unit_test(a_forks_crash_is_not_the_programs),
    };
    return cmocka_run_group_tests(tests, use_built_runtime, NULL);
}
