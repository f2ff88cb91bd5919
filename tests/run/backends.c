// Choosing a backend, with a pretend driver in front of any real one. A process asks the driver
// only once, so each case starts this program again.
#include <stdio.h>

#include "run/build/backend.h"
#include "support/running.h"

static int print_choice(const char *name) {
    Backend backend = BACKEND_AUTO;
    g_autoptr(GError) error = NULL;
    const bool chosen = backend_parse(name, &backend) && backend_resolve(backend, &backend, &error);
    fputs(error ? error->message : backend_name(backend), stdout);
    return !chosen;
}

static void check_choice(const char *gpu, const char *wanted, int status, const char *answer) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *variable = g_strconcat("PRETEND_GPU=", gpu, NULL);
    const Launch launch = {
        self, .environment = WORDS("LD_LIBRARY_PATH=" BUILD_DIR "/pretend-driver", variable)};
    g_autoptr(Invocation) choice = invoke(launch, WORDS(wanted));
    assert_status(choice, status);
    assert_contains(choice->out, answer);
}

TEST(a_gpu_that_works_is_chosen_unless_the_simulator_is_asked_for) {
    check_choice("0 99000 90", "auto", 0, "gpu");
    check_choice("0 99000 90", "gpu", 0, "gpu");
    check_choice("0 99000 90", "sim", 0, "sim");
}

TEST(one_that_does_not_is_passed_over_or_refused_with_the_reason) {
    static const char *const cases[][2] = {
        {"100", "no CUDA-capable device is detected (status 100). Use --backend sim"},
        {"0 11040 90", "The driver of the Pretend GPU 0 runs CUDA up to 11.4"},
        {"0 99000 35", "The Pretend GPU 0 is sm_35"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        check_choice(cases[i][0], "auto", 0, "sim");
        check_choice(cases[i][0], "gpu", 1, cases[i][1]);
    }
}

TEST(a_missing_runtime_is_named) {
    g_setenv("CUDALAB_RUNTIME_DIR", "/no/runtime", true);
    g_autoptr(RunRequest) request = request_source("a.cu", "");
    g_autoptr(GError) error = run_refused(request);
    assert_true(g_error_matches(error, RUN_ERROR, RUN_ERROR_NO_RUNTIME));
    assert_contains(error->message, "/no/runtime should hold");
}

int main(int argc, char **argv) {
    if (argc > 1)
        return print_choice(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_that_works_is_chosen_unless_the_simulator_is_asked_for),
        cmocka_unit_test(one_that_does_not_is_passed_over_or_refused_with_the_reason),
        cmocka_unit_test(a_missing_runtime_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
