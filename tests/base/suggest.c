// What a user is offered for a name that does not exist.
#include "base/suggest.h"

#include "support/check.h"

static void assert_suggests(const char *typed, const char *const *choices, const char *expected) {
    g_autofree char *sentence = suggestion(typed, choices);
    assert_string_equal(sentence, expected);
}

TEST(each_kind_of_edit_counts_once) {
    assert_int_equal(edit_distance("warp", "warp"), 0);
    assert_int_equal(edit_distance("warp", "wrap"), 1);
    assert_int_equal(edit_distance("warp", "warps"), 1);
    assert_int_equal(edit_distance("warp", "war"), 1);
    assert_int_equal(edit_distance("warp", "ward"), 1);
    assert_int_equal(edit_distance("", "lane"), 4);
    assert_int_equal(edit_distance("kitten", "sitting"), 3);
}

TEST(the_nearest_choice_is_offered) {
    assert_suggests("SMI", WORDS("gpu", "sim"), " Did you mean \"sim\"?");
    assert_suggests("sgemm", WORDS("dot", "batched-sgemm"), " Did you mean \"batched-sgemm\"?");
}

TEST(with_none_near_only_a_short_list_is_given) {
    assert_suggests("cpu-only", WORDS("gpu", "sim"), " Choose from: gpu, sim.");
    g_auto(GStrv) many = g_strsplit("a b c d e f g h i j k l m", " ", 0);
    assert_suggests("cpu-only", (const char *const *)many, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_edit_counts_once),
        cmocka_unit_test(the_nearest_choice_is_offered),
        cmocka_unit_test(with_none_near_only_a_short_list_is_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
