// Markdown and syntax colour.

#include <string.h>

#include "samples.h"
#include "text/layout/markdown.h"
#include "text/layout/syntax.h"

static Page *rendered(int width, const char *markdown) {
    Page *page = page_new(width);
    show_markdown(page, markdown);
    return page;
}

static void blocks_are_laid_out(void **state G_GNUC_UNUSED) {
    g_autoptr(Page) page = rendered(24, "# Title\n"
                                        "Launch k<<<a, b>>> with *care* &amp; [this](x.md).\n"
                                        "## Step 1\n"
                                        "- one that is long enough to wrap\n"
                                        "  - inner\n"
                                        "- two\n\n"
                                        "9. nine\n"
                                        "10. ten\n\n"
                                        "> quoted\\\n> twice\n");
    assert_page_equal(page, "Title\n"
                            "━━━━━\n\n"
                            "Launch k<<<a, b>>> with\n"
                            "care & this (x.md).\n\n"
                            "Step 1 ─────────────────\n\n"
                            " • one that is long\n"
                            "   enough to wrap\n"
                            "    • inner\n"
                            " • two\n\n"
                            " 9. nine\n"
                            "10. ten\n\n"
                            "┃ quoted\n"
                            "┃ twice\n");
    assert_true(line_with(page, "Step 1")->landmark);
    assert_false(line_with(page, "nine")->landmark);
}

static void tables_wrap_their_widest_column(void **state G_GNUC_UNUSED) {
    g_autoptr(Page) page = rendered(22, "| n | what is seen |\n|---|---|\n"
                                        "| 16 | right, by luck alone here |\n| 8 | |\n");
    assert_page_equal(page, "n   what is seen\n"
                            "──  ──────────────────\n"
                            "16  right, by luck\n"
                            "    alone here\n"
                            "8\n");
}

static void diagrams_are_never_wrapped(void **state G_GNUC_UNUSED) {
    g_autoptr(Page) page = rendered(10, "```\n+---+    +---+\n\n| *a* |\n```\n");
    assert_page_equal(page, "+---+    +---+\n\n| *a* |\n");
}

static void windows_files_read_the_same(void **state G_GNUC_UNUSED) {
    g_autoptr(Page) clean = rendered(30, "# A\nb\nc\n```cuda\nint d;\n```\n");
    g_autoptr(Page) saved =
        rendered(30, "\xEF\xBB\xBF# A\r\nb\r\nc\r\n```cuda\r\nint d;\r\n```\r\n");
    g_autofree char *expected = page_text(clean);
    assert_page_equal(saved, expected);
}

static Foreground ink_of(const Page *page, const char *token) {
    const Line *line = line_with(page, token);
    g_autofree char *text = line_text(line);
    const size_t start = (size_t)g_utf8_pointer_to_offset(text, strstr(text, token));
    for (size_t i = 1; i < strlen(token); i++)
        assert_int_equal(line_cell(line, start + i)->foreground,
                         line_cell(line, start)->foreground);
    return line_cell(line, start)->foreground;
}

static void cuda_is_coloured_by_role(void **state G_GNUC_UNUSED) {
    g_autoptr(Page) page = page_new(80);
    show_cuda(page, "#include <cstdio>\n"
                    "__global__ void é(size_t cube) { return threadIdx.x * 1.5e-3f; } // if\n"
                    "puts(\"a \\\" // b\"); /* for\n"
                    "while */ k<<<1, 2>>>(cuInit);\n");
    const struct {
        const char *token;
        Foreground foreground;
    } roles[] = {{"#include", FG_DIRECTIVE}, {"<cstdio>", FG_STRING},
                 {"__global__", FG_CUDA},    {"size_t", FG_TYPE},
                 {"cube", FG_PLAIN},         {"return", FG_KEYWORD},
                 {"threadIdx", FG_CUDA},     {"1.5e-3f", FG_NUMBER},
                 {"// if", FG_COMMENT},      {"\"a \\\" // b\"", FG_STRING},
                 {"while */", FG_COMMENT},   {"<<<", FG_CUDA},
                 {"cuInit", FG_CUDA}};
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        assert_int_equal(ink_of(page, roles[i].token), roles[i].foreground);
}

static void any_text_is_rendered_safely(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) text =
            random_text(random,
                        WORDS("\n", "\n", "\n\n", "# ", "- ", "1. ", "> ", "```c\n", "a|b\n-|-\n",
                              "|", "*", "`", "[x](y)", "&#27;", "&no;", "word ", "\"", "\\", "/*",
                              "#include <", "\033", "漢"),
                        30);
        g_autoptr(Page) page = rendered(400, text->str);
        assert_page_is_safe(page);
        g_autoptr(Page) narrow = rendered(1, text->str);
        assert_in_range(page_length(narrow), page_length(page), SIZE_MAX);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_are_laid_out),
        cmocka_unit_test(tables_wrap_their_widest_column),
        cmocka_unit_test(diagrams_are_never_wrapped),
        cmocka_unit_test(windows_files_read_the_same),
        cmocka_unit_test(cuda_is_coloured_by_role),
        cmocka_unit_test(any_text_is_rendered_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
