// The findings that a scenario cannot claim: those that need -G, and those of a program that
// crashes.
#include "support/running.h"

#define FAULTS "faults.cu"

TEST(each_fault_is_named_on_its_line) {
    static const struct {
        const char *scene;
        FindingKind kind;
        const char *message;
    } cases[] = {
        {"own", FINDING_OUT_OF_BOUNDS, "0 past the end of the 16-byte local variable own"},
        {"table", FINDING_OUT_OF_BOUNDS, "12 past the end of the 32-byte local variable table"},
        {"overrun", FINDING_OUT_OF_BOUNDS, "of `weights`, a 16-byte managed allocation"},
        {"halo", FINDING_UNINITIALISED, "shared array tile"},
        {"shift", FINDING_RACE, "no __syncthreads"},
        {"assert", FINDING_RACE, "the host has not waited"},
        {"no address", FINDING_BAD_ARGUMENT, "the device pointer itself: `on_device`"},
        {"alpha", FINDING_BAD_ARGUMENT, "pointer mode is CUBLAS_POINTER_MODE_HOST"},
        {"tally", FINDING_RACE, "use an atomic"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(RunResult) result = run_scene(FAULTS, cases[i].scene);
        if (result->findings->len == 0)
            fail_msg("%s has no finding", cases[i].scene);
        const Finding *finding = &g_array_index(result->findings, Finding, 0);
        assert_contains(finding->message, cases[i].message);
        assert_int_equal(finding->kind, cases[i].kind);
        assert_marked(finding->place, FAULTS, cases[i].scene);
    }
}

TEST(local_arrays_that_are_used_to_their_ends_get_none) {
    g_autoptr(RunResult) result = run_scene(FAULTS, "locals");
    assert_int_equal(result->findings->len, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_named_on_its_line),
        cmocka_unit_test(local_arrays_that_are_used_to_their_ends_get_none),
    };
    return cmocka_run_group_tests(tests, use_built_runtime, NULL);
}
