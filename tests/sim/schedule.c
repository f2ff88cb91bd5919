// Threads change nothing; a seed changes the order and no correct result; checks can be left out.
#include "run/result/json.h"
#include "support/running.h"

// In the order of schedule.cu's variants.
static const char *const FINDINGS[] = {NULL,
                                       "race",
                                       "uninitialised",
                                       "race",
                                       NULL,
                                       "race",
                                       "uninitialised",
                                       "out-of-bounds",
                                       "bad-address",
                                       NULL,
                                       "race",
                                       "barrier",
                                       NULL,
                                       "uninitialised",
                                       NULL,
                                       "race"};

static RunRequest *request_for(WireSettings settings, const char *arguments) {
    RunRequest *request = request_source(SOURCE_DIR "/tests/sim/schedule.cu", NULL);
    request->settings.sim = settings;
    request->settings.args = g_strsplit(arguments, " ", -1);
    return request;
}

static RunResult *run_with(WireSettings settings, const char *arguments) {
    g_autoptr(RunRequest) request = request_for(settings, arguments);
    return run_request(request);
}

// The output, and every word and count of the findings.
static char *report_of(const RunResult *result) {
    json_t *json = run_result_to_json(result);
    json_t *parts = json_pack("[OOO]", json_at(json, "stdout"), json_at(json, "findings"),
                              json_at(json, "calls"));
    char *text = json_dumps(parts, JSON_INDENT(1));
    json_decref(parts);
    json_decref(json);
    return text;
}

static bool has_finding(const RunResult *result, const char *kind) {
    for (guint i = 0; i < result->findings->len; i++)
        if (g_str_equal(finding_kind_name(g_array_index(result->findings, Finding, i).kind), kind))
            return true;
    return false;
}

static int64_t threads_started(const RunResult *result) {
    g_autofree char *text = run_output_text(result->errors);
    return g_ascii_strtoll(text, NULL, 10);
}

TEST(threads_change_nothing_whatever_a_block_does) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t variant = 0; variant < G_N_ELEMENTS(FINDINGS); variant++) {
        g_autofree char *arguments =
            g_strdup_printf("%zu %d", variant, g_rand_int_range(random, 20, 280));
        const uint64_t seed = variant % 2 == 0 ? 0 : g_rand_int(random);
        const uint32_t threads = (uint32_t)g_rand_int_range(random, 2, 7);
        g_autoptr(RunResult) alone = run_with((WireSettings){seed, .threads = 1}, arguments);
        g_autoptr(RunResult) together =
            run_with((WireSettings){seed, .threads = threads}, arguments);
        g_autofree char *expected = report_of(alone);
        g_autofree char *actual = report_of(together);
        assert_string_equal(actual, expected);
        assert_true(threads_started(together) > threads_started(alone));
        if (FINDINGS[variant] ? !has_finding(together, FINDINGS[variant])
                              : together->findings->len > 0)
            fail_msg("variant %zu gives %s", variant, actual);
    }
}

TEST(a_correct_result_is_the_same_for_any_seed) {
    g_autoptr(RunResult) natural = run_with((WireSettings){0}, "0 0");
    g_autoptr(RunResult) shuffled = run_with((WireSettings){.seed = UINT64_MAX}, "0 0");
    assert_true(g_bytes_equal(natural->output, shuffled->output));
}

static GStrv order_for(uint64_t seed) {
    g_autoptr(RunResult) result = run_with((WireSettings){.seed = seed}, "order");
    g_autofree char *text = run_output_text(result->output);
    return g_strsplit(text, "\n", -1);
}

TEST(a_seed_shuffles_blocks_warps_and_streams) {
    static const char *const NATURAL[] = {"0 1 2", "0123", "0123", "1200", "", NULL};
    g_auto(GStrv) natural = order_for(0);
    assert_true(g_strv_equal((const char *const *)natural, NATURAL));

    bool varies[3] = {false};
    for (uint64_t seed = 1; seed <= 3; seed++) {
        g_auto(GStrv) order = order_for(seed);
        g_auto(GStrv) again = order_for(seed);
        assert_true(g_strv_equal((const char *const *)order, (const char *const *)again));
        assert_string_equal(order[3], "1200");
        for (size_t i = 0; i < G_N_ELEMENTS(varies); i++)
            varies[i] |= !g_str_equal(order[i], NATURAL[i]);
    }
    assert_true(varies[0] && varies[1] && varies[2]);
}

TEST(without_checks_only_the_findings_are_missing) {
    for (const char *const *arguments = (const char *[]){"3 100", "8 100", NULL}; *arguments;
         arguments++) {
        g_autoptr(RunResult) checked = run_with((WireSettings){.threads = 1}, *arguments);
        g_autoptr(RunResult) unchecked =
            run_with((WireSettings){.threads = 3, .unchecked = true}, *arguments);
        assert_int_not_equal(checked->findings->len, 0);
        assert_int_equal(unchecked->findings->len, 0);
        g_array_set_size(checked->findings, 0);
        g_autofree char *expected = report_of(checked);
        g_autofree char *actual = report_of(unchecked);
        assert_string_equal(actual, expected);
    }
}

static void note_activity(RunStage stage G_GNUC_UNUSED, const char *activity, void *last) {
    if (activity)
        g_string_assign(last, activity);
}

TEST(a_long_run_says_how_far_it_is) {
    g_autoptr(RunRequest) request = request_for((WireSettings){0}, "slow");
    g_autoptr(GString) last = g_string_new(NULL);
    g_autoptr(RunResult) result = run_sync(request, NULL, note_activity, last, NULL);
    assert_prints(result, "01");
    assert_string_equal(last->str, "say, launch 2: 0%");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_change_nothing_whatever_a_block_does),
        cmocka_unit_test(a_correct_result_is_the_same_for_any_seed),
        cmocka_unit_test(a_seed_shuffles_blocks_warps_and_streams),
        cmocka_unit_test(without_checks_only_the_findings_are_missing),
        cmocka_unit_test(a_long_run_says_how_far_it_is),
    };
    return cmocka_run_group_tests(tests, use_built_runtime, NULL);
}
