// .ci/run, on a pretend machine. Part of it runs in the background, and no failure may get lost.

#include "machine.h"

static Scratch *ci_machine_new(void) {
    Scratch *machine = machine_new();
    machine_program(machine, "checkout/scripts/lint", "echo 'what lint found'");
    scratch_copy(machine, "checkout/.ci", SOURCE_DIR "/.ci");
    return machine;
}

static Invocation *run_ci(Scratch *machine) {
    return machine_run(machine, "../.ci/run", NULL, WORDS(NULL));
}

TEST(builds_and_tests_twice_and_shows_what_lint_said) {
    g_autoptr(Scratch) machine = ci_machine_new();
    g_autoptr(Invocation) run = run_ci(machine);
    const char *log = machine_log(machine);
    assert_status(run, 0);
    assert_contains(run->out, "what lint found");
    assert_contains(log, "-DCUDALAB_SANITIZE=ON");
    assert_contains(log, "/build --parallel");
    assert_contains(log, "/build-sanitize --parallel");
}

TEST(fails_whichever_step_does) {
    const char *const steps[][2] = {
        {"checkout/scripts/lint", "echo 'it broke'; exit 1"},
        {"bin/cmake", "case $* in *sanitize*) echo 'it broke'; exit 1 ;; esac"},
        {"bin/cmake", "case $1 in --install) echo 'it broke'; exit 1 ;; esac"},
        {"bin/ctest", "case $2 in */build) echo 'it broke'; exit 8 ;; esac"},
        {"bin/ctest", "case $2 in *sanitize) echo 'it broke'; exit 8 ;; esac"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autoptr(Scratch) machine = ci_machine_new();
        machine_program(machine, steps[i][0], steps[i][1]);
        g_autoptr(Invocation) run = run_ci(machine);
        g_autofree char *output = g_strconcat(run->out, run->err, NULL);
        assert_contains(output, "it broke");
        assert_lacks(output, "== Passed");
        assert_int_not_equal(run->status, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(builds_and_tests_twice_and_shows_what_lint_said),
        cmocka_unit_test(fails_whichever_step_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
