// Runs the device-side SGEMM's own test program, on the GPU if there is one.

#include "support/check.h"

TEST(it_matches_host_cublas) {
    g_autoptr(Invocation) run =
        cudalab("run", SOURCE_DIR "/kernels/device_sgemm_test.cu", "--json");
    assert_non_null(run->json);
    assert_json_text(run->json, "outcome", "exited");
    assert_contains(json_text_at(run->json, "stdout"), "234 of 234 calls match cublasSgemm\n");
    assert_json_int(run->json, "code", 0);

    // The only findings are the calls with illegal arguments, which host cuBLAS must refuse too.
    const bool simulated = g_str_equal(json_text_at(run->json, "backend"), "sim");
    assert_int_equal(json_size_at(run->json, "findings"), simulated);
    if (simulated)
        assert_json_text(run->json, "findings.0.message",
                         "cublasSgemm fails with CUBLAS_STATUS_INVALID_VALUE");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_matches_host_cublas)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
