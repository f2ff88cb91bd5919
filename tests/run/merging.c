// How the tool merges the findings of one run.
#include "run/result/result.h"
#include "support/check.h"

static void add_race(RunResult *result, Severity severity, uint32_t line, uint32_t other_line) {
    Related other = {{"a.cu", other_line}, "the other access"};
    run_result_merge_finding(result, &(Finding){FINDING_RACE,
                                                severity,
                                                {"a.cu", line},
                                                "a race",
                                                .count = 1,
                                                .related = &other,
                                                .related_count = 1});
}

TEST(a_races_error_supersedes_a_warning_on_the_same_two_lines) {
    g_autoptr(RunResult) result = run_result_new(BACKEND_SIM);
    add_race(result, SEVERITY_WARNING, 3, 7);
    add_race(result, SEVERITY_ERROR, 3, 7);
    add_race(result, SEVERITY_WARNING, 7, 3);
    add_race(result, SEVERITY_WARNING, 3, 8);
    run_result_merge_duplicates(result);

    const Finding *findings = &g_array_index(result->findings, Finding, 0);
    assert_int_equal(result->findings->len, 2);
    assert_int_equal(findings[0].severity, SEVERITY_ERROR);
    assert_int_equal(findings[0].count, 1);
    assert_int_equal(findings[1].related[0].place.line, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_races_error_supersedes_a_warning_on_the_same_two_lines)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
