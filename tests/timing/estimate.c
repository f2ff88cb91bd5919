// The time model's formula, on counts that are written by hand.
#include "timing/model/estimate.h"

#include "support/check.h"
#include "timing/engine.h"

static Card h100;

static int read_card(void **state G_GNUC_UNUSED) {
    return !card_parse(&h100, NULL, NULL);
}

// Blocks of 1024 threads, each of which keeps the FP32 pipe busy for 100,000 cycles.
static LaunchCounts computing(uint64_t blocks) {
    return (LaunchCounts){{blocks, 1024, 32, 0},
                          .busy[TERM_FP32] = 1e5 * (double)blocks,
                          .mean_chain = 2e4,
                          .longest_chain = 2e4};
}

static double time_of(LaunchCounts counts) {
    return estimate_launch(&h100, &counts).nanoseconds;
}

TEST(the_card_has_every_property) {
#define PROPERTY(field, name) assert_true(h100.field > 0);
#define CURVE(field, prefix) assert_true(h100.field.count > 1);
#include "timing/model/properties.def"
    for (MachineOperation each = OPERATION_NONE + 1; each < OPERATION_COUNT; each++)
        assert_true(h100.operations[each].rate > 0 && h100.operations[each].latency > 0);
    assert_in_range((uint64_t)h100.l2_kept >> 20, 32, 44);
}

TEST(another_card_replaces_what_it_lists) {
    Card card;
    assert_true(card_parse(&card, "# small\ncard.sms 66 count 0%\nmemset.events.4B 9 us\n", NULL));
    assert_float_equal(card.sms, 66, 0);
    assert_float_equal(card.dram_latency, h100.dram_latency, 0);
    assert_int_equal(card.fill.count, 1);
    const LaunchCounts counts = computing(1320);
    assert_float_equal(estimate_launch(&card, &counts).nanoseconds / time_of(counts), 2, 0.02);

    g_autoptr(GError) error = NULL;
    assert_false(card_parse(&card, "\ncard.sms 0 count\n", &error));
    assert_contains(error->message, "line 2");
    assert_false(card_parse(&card, "card.sms many\n", NULL));
}

TEST(an_empty_kernel_costs_its_launch) {
    const KernelEstimate estimate = estimate_launch(&h100, &(LaunchCounts){.shape = {1, 32, 8, 0}});
    assert_int_equal(estimate.limit, TERM_LAUNCH);
    assert_float_equal(estimate.nanoseconds, h100.launch, 1);
    assert_int_equal(estimate.caveats, 0);
}

TEST(no_term_exceeds_the_time_and_more_work_takes_longer) {
    LaunchCounts counts = computing(5000);
    double before = 0;
    for (int doublings = 20; doublings < 40; doublings++) {
        counts.dram.read_bytes = (double)(UINT64_C(1) << doublings);
        const KernelEstimate estimate = estimate_launch(&h100, &counts);
        for (TimeTerm term = 0; term < TERM_COUNT; term++)
            assert_true(estimate.terms[term] <= estimate.nanoseconds);
        assert_true(estimate.nanoseconds >= before - 1e-3);
        assert_int_equal(estimate.limit, doublings < 33 ? TERM_FP32 : TERM_DRAM);
        before = estimate.nanoseconds;
    }
}

TEST(one_block_too_many_costs_a_whole_round) {
    assert_float_equal(time_of(computing(132)) / time_of(computing(40)), 1, 0.01);
    assert_float_equal(time_of(computing(133)) / time_of(computing(132)), 2, 0.1);
}

TEST(occupancy_names_its_cap) {
    const struct {
        LaunchShape shape;
        Residency expected;
    } cases[] = {
        {{9999, 256, 32, 0}, {8, CAP_THREADS}},       {{9999, 32, 32, 0}, {32, CAP_BLOCKS}},
        {{9999, 256, 65, 0}, {3, CAP_REGISTERS}},     {{200, 256, 32, 0}, {2, CAP_GRID}},
        {{9999, 256, 32, 48 << 10}, {4, CAP_SHARED}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Residency residency = estimate_residency(&h100, cases[i].shape);
        assert_int_equal(residency.blocks, cases[i].expected.blocks);
        assert_int_equal(residency.cap, cases[i].expected.cap);
    }
}

TEST(fewer_warps_hide_less_latency) {
    LaunchCounts counts = {{50000, 256, 32, 0}, .mean_chain = 5000, .longest_chain = 5000};
    const double full = time_of(counts);
    counts.shape.registers = 128;
    assert_float_equal(time_of(counts) / full, 4, 0.2);
    counts.shape.registers = 0;
    assert_int_equal(estimate_launch(&h100, &counts).caveats, 1U << CAVEAT_REGISTERS);
}

TEST(an_engine_runs_small_work_together_and_fills_gaps) {
    DeviceEngine engine = {0};
    assert_float_equal(engine_book(&engine, 10, 10, 0.5), 10, 0);
    assert_float_equal(engine_book(&engine, 12, 10, 0.5), 12, 0);
    assert_float_equal(engine_book(&engine, 12, 10, 0.5), 20, 0);
    assert_float_equal(engine_book(&engine, 0, 10, 1), 0, 0);
    assert_float_equal(engine_book(&engine, 0, 10, 1), 30, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_card_has_every_property),
        cmocka_unit_test(another_card_replaces_what_it_lists),
        cmocka_unit_test(an_empty_kernel_costs_its_launch),
        cmocka_unit_test(no_term_exceeds_the_time_and_more_work_takes_longer),
        cmocka_unit_test(one_block_too_many_costs_a_whole_round),
        cmocka_unit_test(occupancy_names_its_cap),
        cmocka_unit_test(fewer_warps_hide_less_latency),
        cmocka_unit_test(an_engine_runs_small_work_together_and_fills_gaps),
    };
    return cmocka_run_group_tests(tests, read_card, NULL);
}
