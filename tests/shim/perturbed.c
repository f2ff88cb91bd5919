// A perturbed run changes each result of the device's, and nothing that is the host's own.
#include "support/running.h"

static GStrv lines_printed(bool perturbed) {
    g_autoptr(RunRequest) request = request_source(SOURCE_DIR "/tests/shim/results.cu", NULL);
    request->settings.sim = (WireSettings){.counting = true, .perturbed = perturbed};
    g_autoptr(RunResult) result = run_request(request);
    assert_true(run_result_succeeded(result));
    g_autofree char *output = run_output_text(result->output);
    return g_strsplit(g_strchomp(output), "\n", -1);
}

TEST(changes_only_the_devices_results) {
    g_auto(GStrv) plain = lines_printed(false);
    g_auto(GStrv) perturbed = lines_printed(true);
    assert_int_equal(g_strv_length(plain), 12);
    assert_int_equal(g_strv_length(perturbed), 12);
    for (size_t i = 0; plain[i]; i++) {
        if (g_str_has_prefix(plain[i], "host"))
            assert_string_equal(plain[i], perturbed[i]);
        else
            assert_string_not_equal(plain[i], perturbed[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(changes_only_the_devices_results)};
    return cmocka_run_group_tests(tests, use_built_runtime, NULL);
}
