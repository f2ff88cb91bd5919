// Expressions by themselves: C's arithmetic, gdb's formats, and text that is no expression at all.
#include <inttypes.h>
#include <string.h>

#include "stops.h"

static DebugSession *session;

static int open_session(void **state G_GNUC_UNUSED) {
    session = open_program("sample.cu");
    stop_at(session, "value += n", "lane == 3");
    return 0;
}

static int close_session(void **state G_GNUC_UNUSED) {
    debug_session_free(session);
    return 0;
}

TEST(literals_and_operators_are_cs) {
    static const char *const CASES[][2] = {
        {"1 + 2 * 3 - 8 / 3 % 2", "7"},
        {"-7 / 2, -7 % 2", "-1"},
        {"1 << 2 + 1 | 1 ^ 3 & 2", "11"},
        {"-1 < 0u", "false"},
        {"threadIdx.x - 4", "4294967295"},
        {"lane - 4", "-1"},
        {"2147483647 + 1", "-2147483648"},
        {"2147483648", "2147483648"},
        {"0xffffffff + 1", "0"},
        {"010 + 0b11 + 0x1F + 1ull", "43"},
        {"'a' + '\\n' + '\\x01' + '\\0'", "108"},
        {"1 / 3.0f", "0.333333343"},
        {"1 / 3.0", "0.33333333333333331"},
        {"1e3 + .5 + 0x1p-2", "1000.75"},
        {"-1 / 0.0", "-inf"},
        {"0.0 / 0 == 0.0 / 0", "false"},
        {"(int)-2.9f", "-2"},
        {"(unsigned char)-1", "255 '\\377'"},
        {"(long unsigned int)-1 >> 60", "15"},
        {"(half)0.1", "0.099976"},
        {"(size_t) -1 > 0", "true"},
        {"(lane) - 1", "2"},
        {"lane > 2 ? 1 : 2.5", "1"},
        {"sizeof(lane > 2 ? 1 : 2.5)", "8"},
        {"sizeof tile / sizeof *tile", "32"},
        {"sizeof(float4) + sizeof(Point *) + sizeof(in[1000000])", "28"},
        {"0 && 1 / 0", "false"},
        {"!lane || ~lane == -4", "true"},
        {"1[points].x + points->y", "5"},
        {"1 / 0", "!The expression divides by zero."},
        {"1.5 % 2", "!`%` does not work on `double` and `double`."},
        {"lane = 1", "!The debugger cannot change the program's values. To compare, write ==."},
        {"lane++", "!The debugger cannot change the program's values. To compare, write ==."},
        {"pick(points, 1)", "!The debugger cannot call functions, such as `pick`."},
        {"(lane", "!The expression ends where `)` should be."},
        {"lane lane", "!The expression has `lane` where an operator should be."},
        {"09", "!`09` is not a number that C allows."},
        {"(Shape *)in", "!Device code knows no type `Shape *`."},
        {"lane[0]", "!`lane` is of type `int`, and not a pointer or an array."},
        {"  ", "!The expression is empty."},
    };
    g_autoptr(GPtrArray) expressions = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        g_ptr_array_add(expressions, (char *)CASES[i][0]);
    g_autoptr(GPtrArray) texts = print_all(session, expressions);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        assert_string_equal(texts->pdata[i], CASES[i][1]);
}

TEST(formats_are_gdbs) {
    static const char *const CASES[][3] = {
        {"-lane", "x", "0xfffffffd"},
        {"lane", "t", "11"},
        {"8", "o", "010"},
        {"65", "c", "65 'A'"},
        {"-lane", "u", "4294967293"},
        {"4294967295u", "d", "-1"},
        {"*points", "x", "{x = 0x1, y = 0x2}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *query = g_strdup_printf(
            "{'ask': 'value', 'expression': '%s', 'format': '%s'}", CASES[i][0], CASES[i][1]);
        json_auto_t *reply = query_json(session, query);
        assert_json_text(reply, "text", CASES[i][2]);
    }
}

// An integer of 32 or 64 bits, with the text that works it out.
typedef struct {
    uint64_t bits; // extended by its sign
    bool is_long;
    bool is_unsigned;
} Number;

static Number number_as(uint64_t bits, bool is_long, bool is_unsigned) {
    const uint64_t narrow = is_unsigned ? (uint32_t)bits : (uint64_t)(int32_t)bits;
    return (Number){is_long ? bits : narrow, is_long, is_unsigned};
}

static Number combine(char sign, Number left, Number right) {
    const bool is_long = left.is_long || right.is_long;
    const bool is_unsigned = (left.is_unsigned && left.is_long == is_long) ||
                             (right.is_unsigned && right.is_long == is_long);
    const uint64_t a = number_as(left.bits, is_long, is_unsigned).bits;
    const uint64_t b = number_as(right.bits, is_long, is_unsigned).bits;
    switch (sign) {
    case '<':
        return number_as(is_unsigned ? a < b : (int64_t)a < (int64_t)b, false, false);
    case '/':
        return number_as(is_unsigned ? a / b : (uint64_t)((int64_t)a / (int64_t)b), is_long,
                         is_unsigned);
    default:
        return number_as(sign == '+'   ? a + b
                         : sign == '-' ? a - b
                         : sign == '*' ? a * b
                                       : a ^ b,
                         is_long, is_unsigned);
    }
}

static Number random_integer(GRand *random, GString *text, int depth) {
    static const char *const CASTS[] = {"int", "unsigned", "long", "unsigned long"};
    if (depth <= 0) {
        const int type = g_rand_int_range(random, 0, 4);
        const int32_t value = (int32_t)g_rand_int(random) >> g_rand_int_range(random, 1, 31) | 2;
        g_string_append_printf(text, "(%s)%d", CASTS[type], value == -1 ? 2 : value);
        return number_as((uint64_t)(value == -1 ? 2 : value), type & 2, type & 1);
    }
    const char sign = "+-*^/<"[g_rand_int_range(random, 0, 6)];
    const Number left = random_integer(random, g_string_append(text, "+("), depth - 1);
    g_string_append_printf(text, " %c ", sign);
    const Number right =
        random_integer(random, text, sign == '/' ? 0 : depth - g_rand_int_range(random, 1, 3));
    g_string_append_c(text, ')');
    return combine(sign, left, right);
}

TEST(integers_convert_and_wrap_as_in_c) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(GPtrArray) expressions = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < 500; i++) {
        GString *text = g_string_new(NULL);
        const Number number = random_integer(random, text, 1 + i % 4);
        g_ptr_array_add(expressions, g_string_free(text, FALSE));
        g_ptr_array_add(wanted, number.is_unsigned
                                    ? g_strdup_printf("%" PRIu64, number.bits)
                                    : g_strdup_printf("%" PRId64, (int64_t)number.bits));
    }
    g_autoptr(GPtrArray) texts = print_all(session, expressions);
    for (guint i = 0; i < texts->len; i++)
        if (!g_str_equal(texts->pdata[i], wanted->pdata[i]))
            fail_msg("%s is %s, and not %s", (char *)expressions->pdata[i], (char *)texts->pdata[i],
                     (char *)wanted->pdata[i]);
}

static const char *pick_word(GRand *random, const char *words) {
    g_auto(GStrv) all = g_strsplit(words, " ", -1);
    return g_intern_string(all[g_rand_int_range(random, 0, (gint32)g_strv_length(all))]);
}

// Mostly well formed but senseless, so that it gets past the parser.
static void random_text(GRand *random, GString *text, int depth) {
    g_string_append(text,
                    pick_word(random, "     * & - ! ~ sizeof( (char) (float*) (Point) (void*) "
                                      "(double) (int[9]) (void) (half(*)[3]) (long) (bool)"));
    const bool is_open = g_str_has_suffix(text->str, "sizeof(");
    if (depth > 0 && g_rand_boolean(random)) {
        random_text(random, g_string_append_c(text, '('), depth - 1);
        g_string_append(text, pick_word(random, "+ - * / % << >> < == & | && || @ @ , ?0: ?in:"));
        random_text(random, text, depth - 1);
        g_string_append_c(text, ')');
    } else {
        g_string_append(text,
                        pick_word(random, "lane n value in out points tile hits threadIdx 0 1 "
                                          "63 1e300 0x8000000000000000 999999999 'x' d_out "
                                          "nullptr buffers.in nothing"));
    }
    g_string_append(text, pick_word(random, "      [1] [-1] [lane] [999999999999] .x ->y"));
    g_string_append(text, is_open ? ")" : "");
}

TEST(any_text_gets_a_value_or_a_sentence) {
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    g_autoptr(GPtrArray) expressions = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < 2000; i++) {
        GString *text = g_string_new(NULL);
        random_text(random, text, i % 3);
        if (i % 4 == 0)
            g_string_insert(text, g_rand_int_range(random, 0, (gint32)text->len),
                            pick_word(random, "( ) [ ' \\ \" :: < é . $ = ? 0x \x01 \n"));
        g_ptr_array_add(expressions, g_string_free(text, FALSE));
    }
    for (const char *repeated = "(*!1[?"; *repeated; repeated++) {
        g_ptr_array_add(expressions, g_strnfill(1999, *repeated));
        g_ptr_array_add(expressions, g_strnfill(100000, *repeated));
    }
    g_autoptr(GPtrArray) texts = print_all(session, expressions);
    unsigned values = 0;
    for (guint i = 0; i < texts->len; i++) {
        const char *text = texts->pdata[i];
        assert_true(*text == '!' ? strchr(".?", text[strlen(text) - 1]) != NULL : *text != '\0');
        values += *text != '!';
    }
    assert_true(values > 200);
}

int run_expression_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(literals_and_operators_are_cs),
        cmocka_unit_test(formats_are_gdbs),
        cmocka_unit_test(integers_convert_and_wrap_as_in_c),
        cmocka_unit_test(any_text_gets_a_value_or_a_sentence),
    };
    return cmocka_run_group_tests_name("expressions", tests, open_session, close_session);
}
