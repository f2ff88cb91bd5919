// A byte-order mark counts only if it is whole, and at the very start.
#include "base/byte_order_mark.h"

#include "support/check.h"

TEST(utf8) {
    assert_int_equal(byte_order_mark_size("\xEF\xBB\xBFint", 6), 3);
    assert_int_equal(byte_order_mark_size("\xEF\xBB\xBF", 2), 0);
    assert_int_equal(byte_order_mark_size(" \xEF\xBB\xBF", 4), 0);
    assert_int_equal(byte_order_mark_size(NULL, 0), 0);
}

TEST(utf16) {
    assert_string_equal(byte_order_mark_utf16("\xFF\xFEi\0", 4), "UTF-16LE");
    assert_string_equal(byte_order_mark_utf16("\xFE\xFF\0i", 4), "UTF-16BE");
    assert_null(byte_order_mark_utf16("\xFF\xFE", 1));
    assert_null(byte_order_mark_utf16("\xEF\xBB\xBF", 3));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(utf8), cmocka_unit_test(utf16)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
