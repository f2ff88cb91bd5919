// The count of cores follows what the process may use, as under `taskset` or Slurm.
#include "base/cores.h"

#include <sched.h>

#include "support/check.h"

TEST(a_process_that_is_bound_to_one_core_counts_one) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(usable_cores(), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_process_that_is_bound_to_one_core_counts_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
