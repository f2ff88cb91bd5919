// Each listener that asks for a shadow slot gets one of its own, and the same one in every worker.
#include "sim/core/block.h"
#include "sim/core/device.h"
#include "sim/launch/simulator.h"
#include "support/check.h"

static Listener first = {.shadow_name = "first"};
static Listener without_slot;
static Listener second = {.shadow_name = "second"};

static void assert_slots_are_distinct(Shadows *shadows) {
    shadow_set(&first, shadows, &first);
    assert_null(shadow_get(&second, shadows));
    shadow_set(&second, shadows, &second);
    assert_ptr_equal(shadow_get(&first, shadows), &first);
    assert_ptr_equal(shadow_get(&second, shadows), &second);
    assert_null(shadow_get(&without_slot, shadows));
}

TEST(listeners_get_distinct_slots_in_regions_blocks_and_grids) {
    assert_slots_are_distinct(&memory_allocate(REGION_DEVICE, 4, (SourcePlace){0})->shadows);
    assert_slots_are_distinct(&(Block){0}.shadows);
    assert_slots_are_distinct(&(Grid){0}.shadows);
}

TEST(a_listener_has_the_same_slot_in_another_worker_whatever_the_order) {
    static WorkerContext other;
    static Listener second_again = {.shadow_name = "second"};
    worker = &other;
    listener_register(&second_again);
    worker = &main_worker;
    assert_int_equal(second_again.shadow_slot, second.shadow_slot);
}

int main(void) {
    simulator_init();
    listener_register(&first);
    listener_register(&without_slot);
    listener_register(&second);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(listeners_get_distinct_slots_in_regions_blocks_and_grids),
        cmocka_unit_test(a_listener_has_the_same_slot_in_another_worker_whatever_the_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
