#include "samples.h"

#include <string.h>

#include "text/layout/print.h"

char *page_text(const Page *page) {
    return print_page(&(PagePrinter){.unicode = true}, page);
}

void check_page(const Page *page, const char *text, bool whole, const char *file, int line) {
    g_autofree char *printed = page_text(page);
    if (whole)
        _assert_string_equal(printed, text, file, line);
    check_contains(printed, text, true, file, line);
}

char *text_with_background(const Page *page, Background background) {
    GString *text = g_string_new(NULL);
    for (size_t row = 0; row < page_length(page); row++) {
        const Line *line = page_line(page, row);
        for (size_t i = 0; i < line_length(line); i++) {
            if (line_cell(line, i)->background != background)
                continue;
            if (text->len > 0 && (i == 0 || line_cell(line, i - 1)->background != background))
                g_string_append_c(text, '|');
            g_string_append_unichar(text, line_cell(line, i)->character);
        }
    }
    return g_string_free(text, FALSE);
}

const Line *line_with(const Page *page, const char *part) {
    assert_page_contains(page, part);
    for (size_t row = 0;; row++) {
        g_autofree char *text = line_text(page_line(page, row));
        if (strstr(text, part) != NULL)
            return page_line(page, row);
    }
}

void assert_page_is_safe(const Page *page) {
    for (size_t row = 0; row < page_length(page); row++) {
        const Line *line = page_line(page, row);
        int width = 0;
        for (size_t i = 0; i < line_length(line); i++) {
            assert_true(g_unichar_isprint(line_cell(line, i)->character));
            width += line_cell(line, i)->width;
        }
        assert_int_equal(line->width, width);
        assert_in_range(width, 0, page->width);
    }
}

void add_sample_call(RunResult *run, const char *api, uint32_t line, int status) {
    const Call call = {.api = api,
                       .arguments = "",
                       .status = status,
                       .status_name = status_name(STATUS_RUNTIME, status),
                       .failed = status != 0,
                       .place = {"a.cu", line}};
    g_array_append_val(run->calls, call);
}

RunResult *run_printing(const char *bytes, size_t size) {
    RunResult *run = run_result_new(BACKEND_SIM);
    g_bytes_unref(run->output);
    run->output = g_bytes_new(bytes, size);
    return run;
}

GString *random_text(GRand *random, const char *const *alphabet, int pieces) {
    enum { ONE_IN = 20 };
    const int choices = (int)g_strv_length((char **)alphabet);
    GString *text = g_string_new(NULL);
    for (int left = g_rand_int_range(random, 0, pieces + 1); left > 0; left--) {
        if (g_rand_int_range(random, 0, ONE_IN) == 0)
            g_string_append_c(text, (char)g_rand_int_range(random, 0, 256));
        else
            g_string_append(text, alphabet[g_rand_int_range(random, 0, choices)]);
    }
    return text;
}
