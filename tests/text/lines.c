// Lines, pages and the printer: safety, wrapping and ASCII.

#include <string.h>

#include "samples.h"
#include "text/layout/print.h"

#define ODD_PIECES                                                                              \
    WORDS("a", "word", " ", " ", "  ", "\t", "\r", "\033[2J", "\xC2\x9B", "漢", "e\u0301", "é", \
          "\u200F", "\xF0\x9F", "averyveryverylongwordindeed")

static void assert_shown(const char *bytes, size_t size, const char *expected, int width) {
    g_autoptr(Line) line = line_new();
    line_add_bytes(line, FG_PLAIN, bytes, size);
    g_autofree char *text = line_text(line);
    assert_string_equal(text, expected);
    assert_int_equal(line->width, width);
}

#define SHOWN(bytes, expected, width) assert_shown(bytes, sizeof(bytes) - 1, expected, width)

static void untrusted_bytes_become_visible(void **state G_GNUC_UNUSED) {
    SHOWN("\033[2J", "^[[2J", 5);
    SHOWN("a\0b\r\x7F", "a^@b^M^?", 8);
    SHOWN("ab\tc", "ab      c", 9);
    SHOWN("\xFF\xC3", "��", 2);
    SHOWN("\xC2\x9B", "�", 1);        // CSI, as one character
    SHOWN("\u202Ea\u202C", "�a�", 3); // a right-to-left override, and its end
    SHOWN("漢e\u0301", "漢e\u0301", 3);
    SHOWN("\u0301x", "x", 1);
}

static void counts_have_commas(void **state G_GNUC_UNUSED) {
    g_autoptr(Page) page = page_new(40);
    const uint64_t counts[] = {0, 999, 1000, 38400007, UINT64_MAX};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        line_add_count(page_add(page), FG_PLAIN, counts[i]);
    assert_page_equal(page, "0\n999\n1,000\n38,400,007\n18,446,744,073,709,551,615\n");
}

static void prose_hangs_from_its_label(void **state G_GNUC_UNUSED) {
    g_autoptr(Page) page = page_new(20);
    g_autoptr(Line) label = line_of(FG_STRONG, "Hint ");
    page_say_under(page, label, FG_PLAIN, "Look at `d_rows`\nin the loop, 5` away.\n");
    assert_page_equal(page, "Hint Look at d_rows\n     in the loop, 5`\n     away.\n");
    assert_int_equal(line_cell(page_line(page, 0), strlen("Hint Look at "))->foreground, FG_CODE);
    assert_true(page_line(page, 1)->continues);
}

static void add_without_spaces(GString *text, const Line *line) {
    for (size_t i = 0; i < line_length(line); i++) {
        if (line_cell(line, i)->character != ' ')
            g_string_append_unichar(text, line_cell(line, i)->character);
    }
}

static void wrapping_fits_and_loses_nothing(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) text = random_text(random, ODD_PIECES, 60);
        g_autoptr(Line) body = line_new();
        line_add_bytes(body, FG_PLAIN, text->str, text->len);
        g_autoptr(Line) lead = line_new();
        line_pad(lead, g_rand_int_range(random, 0, 4));
        g_autoptr(Page) page = page_new(g_rand_int_range(random, 5, 50));
        page_wrap(page, lead, body);
        assert_page_is_safe(page);

        g_autoptr(GString) before = g_string_new(NULL);
        g_autoptr(GString) after = g_string_new(NULL);
        add_without_spaces(before, body);
        for (size_t row = 0; row < page_length(page); row++)
            add_without_spaces(after, page_line(page, row));
        assert_string_equal(after->str, before->str);

        line_clip(body, page->width);
        assert_in_range(body->width, 0, page->width);
    }
}

static void printed_untrusted_text_has_no_controls(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) text = random_text(random, ODD_PIECES, 40);
        const PagePrinter printer = {.unicode = round % 2 == 0};
        g_autofree char *printed = print_untrusted(&printer, text->str, text->len);
        assert_true(printer.unicode ? g_utf8_validate(printed, -1, NULL) : g_str_is_ascii(printed));
        for (const char *at = printed; *at != '\0'; at = g_utf8_next_char(at))
            assert_true(*at == '\n' || g_unichar_isprint(g_utf8_get_char(at)));
    }
}

static void line_endings_make_no_difference(void **state G_GNUC_UNUSED) {
    const char saved[] = "\xEF\xBB\xBFone\r\n\r\ntwo";
    g_autofree char *printed =
        print_untrusted(&(PagePrinter){.unicode = true}, saved, strlen(saved));
    assert_string_equal(printed, "one\n\ntwo\n");
}

static void ascii_keeps_a_diagram_in_shape(void **state G_GNUC_UNUSED) {
    g_autoptr(Page) page = page_new(20);
    line_add(page_add(page), FG_PLAIN, "┌──┐ → é");
    line_add(page_add(page), FG_PLAIN, "│漢│ × e\u0301");
    g_autofree char *printed = print_page(&(PagePrinter){0}, page);
    assert_string_equal(printed, "+--+ > e\n|??| x e\n");
}

static void colour_is_switched_off_at_each_line_end(void **state G_GNUC_UNUSED) {
    g_autoptr(Page) page = page_new(20);
    Line *line = page_add(page);
    line_add(line, FG_PLAIN, "a ");
    line_add(line, FG_BAD_STRONG, "b  ");
    g_autofree char *printed = print_page(&(PagePrinter){.colour = true}, page);
    assert_string_equal(printed, "a \033[0;1;31mb\033[0m\n");
}

static void marks_do_not_rest_on_colour(void **state G_GNUC_UNUSED) {
    for (Background background = 0; background < BG_COUNT; background++) {
        for (Foreground foreground = 0; foreground < FG_COUNT; foreground++) {
            const TextStyle look = style_for(PALETTE_MONO, foreground, background);
            assert_true(look.foreground == COLOUR_DEFAULT && look.background == COLOUR_DEFAULT);
            assert_true(background < BG_CURSOR || look.attributes != 0);
            const TextStyle basic = style_for(PALETTE_BASIC, foreground, background);
            assert_true(basic.foreground < 8 && basic.background == COLOUR_DEFAULT);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untrusted_bytes_become_visible),
        cmocka_unit_test(counts_have_commas),
        cmocka_unit_test(prose_hangs_from_its_label),
        cmocka_unit_test(wrapping_fits_and_loses_nothing),
        cmocka_unit_test(printed_untrusted_text_has_no_controls),
        cmocka_unit_test(line_endings_make_no_difference),
        cmocka_unit_test(ascii_keeps_a_diagram_in_shape),
        cmocka_unit_test(colour_is_switched_off_at_each_line_end),
        cmocka_unit_test(marks_do_not_rest_on_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
