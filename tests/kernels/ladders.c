// Runs the test program of kernels/ on the simulator, at its small sizes.

#include "support/check.h"

TEST(every_rung_is_right_and_has_no_finding) {
    const char *source = SOURCE_DIR "/tests/kernels/everything.cu";
    // PTX alone builds sooner, and sm_80 is the oldest that has every rung.
    g_autoptr(Invocation) run = cudalab("run", source, "--backend", "sim", "--nvcc",
                                        "-arch=compute_80 -rdc=true -lcudadevrt -lcublas -O0",
                                        "--optimize", "--json", "--", "small");
    assert_non_null(run->json);
    assert_json_text(run->json, "summary", "The program exited with status 0.");
    assert_json_text(run->json, "stdout",
                     "skipped: medium sizes, and graphs\n"
                     "skipped: huge sizes, which need 24 GiB\n"
                     "350 passed, 0 failed\n");
    assert_int_equal(json_size_at(run->json, "findings"), 0);
    assert_status(run, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_rung_is_right_and_has_no_finding)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
