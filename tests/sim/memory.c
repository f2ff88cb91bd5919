// With every check on, a run needs at most six times the device memory that it touches.
#include "support/running.h"

enum { SMALL = 1 << 20, LARGE = 16 << 20 };

static uint64_t peak_for(uint32_t size) {
    g_autoptr(RunRequest) request = request_source(SOURCE_DIR "/tests/sim/memory.cu", NULL);
    g_autofree char *argument = g_strdup_printf("%u", size);
    request->settings.args = g_strsplit(argument, " ", -1);
    request->settings.sim.threads = 1;
    g_autoptr(RunResult) result = run_request(request);
    assert_true(run_result_succeeded(result));
    return result->peak_memory_bytes;
}

TEST(even_bytes_cost_no_more_than_six_times_their_size) {
#ifdef __SANITIZE_ADDRESS__
    skip(); // its guards and its quarantine are not ours
#endif
    assert_in_range(peak_for(SMALL + LARGE) - peak_for(SMALL), LARGE, 6 * LARGE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(even_bytes_cost_no_more_than_six_times_their_size)};
    return cmocka_run_group_tests(tests, use_built_runtime, NULL);
}
