// Fields are read by type, and anything else reads as zero.
#include "base/json_fields.h"

#include "support/check.h"

static json_t *sample(void) {
    return json_loads("{\"count\": -1, \"share\": 0.5, \"ok\": true, \"name\": \"7\"}", 0, NULL);
}

TEST(fields_of_the_right_type) {
    json_auto_t *object = sample();
    assert_true(integer_in(object, "count") == -1);
    assert_true(number_in(object, "count") == UINT64_MAX);
    assert_true(real_in(object, "share") == 0.5);
    assert_true(real_in(object, "count") == -1);
    assert_true(flag_in(object, "ok"));
    assert_string_equal(string_in(object, "name"), "7");
}

TEST(missing_fields_and_other_types) {
    json_auto_t *object = sample();
    assert_int_equal(integer_in(object, "name"), 0);
    assert_int_equal(integer_in(object, "absent"), 0);
    assert_false(flag_in(object, "count"));
    assert_null(string_in(object, "count"));
    assert_null(string_in(NULL, "name"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_of_the_right_type),
        cmocka_unit_test(missing_fields_and_other_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
