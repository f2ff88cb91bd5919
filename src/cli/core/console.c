#include "cli/core/console.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "text/layout/print.h"

Page *console_page(void) {
    return page_new(printer_for(STDOUT_FILENO).width);
}

void console_print(const Page *page) {
    const PagePrinter printer = printer_for(STDOUT_FILENO);
    g_autofree char *text = print_page(&printer, page);
    fputs(text, stdout);
    fflush(stdout);
}

void console_print_untrusted(GBytes *bytes) {
    const PagePrinter printer = printer_for(STDOUT_FILENO);
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *text = print_untrusted(&printer, size > 0 ? data : "", size);
    fputs(text, stdout);
}

// Terminals act on some characters beyond ASCII too, so all of those are escaped.
static void print_json(json_t *object, size_t layout) {
    json_dumpf(object, stdout, layout | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
    putchar('\n');
    fflush(stdout);
    json_decref(object);
}

void console_print_json(json_t *object) {
    print_json(object, JSON_INDENT(2));
}

void console_print_json_line(json_t *object) {
    print_json(object, JSON_COMPACT);
}

bool console_flush(GError **error) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_IO,
                        "The output could not be written. Is the disk full?");
    return false;
}

void console_print_stderr(const Page *page) {
    const PagePrinter printer = printer_for(STDERR_FILENO);
    g_autofree char *text = print_page(&printer, page);
    fputs(text, stderr);
}

void console_error(const char *message) {
    const PagePrinter printer = printer_for(STDERR_FILENO);
    g_autofree char *text = print_untrusted(&printer, message, strlen(message));
    fflush(stdout);
    fprintf(stderr, "cudalab: %s", text);
}

json_t *json_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_texts(char *const *texts, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_text(texts[i]));
    return array;
}

json_t *json_list(const GPtrArray *texts) {
    return json_texts((char *const *)texts->pdata, texts->len);
}
