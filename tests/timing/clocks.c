// What a program reads from events and from the device's clocks, and what the result says of it.
#include <string.h>

#include "support/check.h"
#include "support/scratch.h"

#define SOURCE "tests/timing/clocks.cu"
#define RUN "run", SOURCE, "--backend=sim", "--optimize", "--json"

static Invocation *plain;

static int run_plainly(void **state G_GNUC_UNUSED) {
    plain = cudalab(RUN, "--threads=1");
    assert_status(plain, 0);
    return 0;
}

static int free_run(void **state G_GNUC_UNUSED) {
    invocation_free(plain);
    return 0;
}

static double printed_by(const Invocation *run, const char *name) {
    g_autofree char *pattern = g_strdup_printf("^%s (.*)$", name);
    g_auto(GStrv) values = regex_captures(pattern, json_text_at(run->json, "stdout"));
    assert_non_null(values[0]);
    return g_ascii_strtod(values[0], NULL);
}

static double printed(const char *name) {
    return printed_by(plain, name);
}

static json_t *longest_launch(const char *name) {
    size_t i = 0;
    json_t *kernel = NULL;
    json_array_foreach(json_at(plain->json, "times.kernels"), i, kernel)
        if (strcmp(json_text_at(kernel, "name"), name) == 0)
            return json_at(kernel, "longest");
    fail_msg("%s has no time", name);
    return NULL;
}

TEST(variants_come_in_the_order_of_hardware) {
    const char *const pairs[][2] = {
        {"coalesced", "strided"},      {"staged", "strided"},      {"padded", "conflicts"},
        {"spread", "contended"},       {"pinned", "pageable"},     {"graph", "launches"},
        {"two-streams", "one-stream"}, {"resident", "prefetched"}, {"prefetched", "faulted"},
        {"resident", "faulted-again"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (printed(pairs[i][0]) * 1.25 > printed(pairs[i][1]))
            fail_msg("%s is not faster than %s:\n%s", pairs[i][0], pairs[i][1],
                     json_text_at(plain->json, "stdout"));
}

TEST(events_agree_with_the_clocks_of_kernels) {
    assert_float_equal(printed("wait"), 1e6, 1e4);
    assert_float_equal(printed("slept-nanoseconds"), 500000, 100);
}

TEST(threads_and_checks_change_no_time) {
    g_autoptr(Invocation) other = cudalab(RUN, "--threads=3", "--no-checks");
    assert_same_lines(json_text_at(other->json, "stdout"), json_text_at(plain->json, "stdout"));
    assert_true(json_equal(json_at(other->json, "times"), json_at(plain->json, "times")));
}

TEST(an_estimate_names_its_limit_and_its_line) {
    json_t *estimate = longest_launch("sum_column");
    assert_json_text(estimate, "limit", "shared");
    assert_json_text(estimate, "file", SOURCE);
    g_autofree char *source = read_file(SOURCE);
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    assert_contains(lines[json_int_at(estimate, "line") - 1], "[conflicts]");
    assert_int_equal(json_size_at(estimate, "caveats"), 0);
    assert_json_text(longest_launch("add"), "limit", "atomics");

    estimate = longest_launch("relax");
    assert_json_text(estimate, "occupancy_cap", "grid");
    assert_json_int(estimate, "flops", 2 * 8 * 20000);
    assert_float_equal(json_number_value(json_at(estimate, "lanes_lost")), 0.75, 0.01);
}

TEST(the_timeline_is_bounded) {
    assert_json_text(plain->json, "times.timeline.0.kind", "fill");
    assert_json_text(plain->json, "times.timeline.1.name", "copy");
    assert_int_equal(json_size_at(plain->json, "times.timeline"), 2000);
    assert_true(json_int_at(plain->json, "times.omitted_tasks") > 200);
}

TEST(a_variable_names_another_card) {
    g_autoptr(Scratch) scratch = scratch_new();
    const char *card = scratch_write(scratch, "card.txt", "clock.under_load 989.5 MHz\n");
    g_autofree char *variable = g_strconcat("CUDALAB_CARD=", card, NULL);
    g_autoptr(Invocation) slower =
        invoke((Launch){.environment = WORDS(variable)}, WORDS(RUN, "--no-checks"));
    assert_float_equal(printed_by(slower, "wait"), 2e6, 2e4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variants_come_in_the_order_of_hardware),
        cmocka_unit_test(events_agree_with_the_clocks_of_kernels),
        cmocka_unit_test(threads_and_checks_change_no_time),
        cmocka_unit_test(an_estimate_names_its_limit_and_its_line),
        cmocka_unit_test(the_timeline_is_bounded),
        cmocka_unit_test(a_variable_names_another_card),
    };
    return cmocka_run_group_tests(tests, run_plainly, free_run);
}
