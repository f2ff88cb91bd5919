#include "text/layout/print.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "text/layout/ascii.h"
#include "text/layout/split.h"

enum { PIPE_WIDTH = 100, MIN_WIDTH = 40, MAX_WIDTH = 1000 };

bool no_color_is_set(void) {
    const char *value = g_getenv("NO_COLOR");
    return value != NULL && *value != '\0';
}

static int width_of(int descriptor) {
    const char *columns = g_getenv("COLUMNS");
    gint64 width = 0;
    if (columns != NULL && g_ascii_string_to_signed(columns, 10, 1, MAX_WIDTH, &width, NULL))
        return (int)width;
    struct winsize size = {0};
    if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        return size.ws_col;
    return PIPE_WIDTH;
}

PagePrinter printer_for(int descriptor) {
    const bool capable = isatty(descriptor) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    const int width = width_of(descriptor);
    return (PagePrinter){.colour = capable && !no_color_is_set(),
                         .unicode = g_get_charset(NULL),
                         .width = MAX(width, MIN_WIDTH)};
}

static const TextStyle PLAIN = {COLOUR_DEFAULT, COLOUR_DEFAULT, 0};

static void change_style(GString *out, TextStyle *current, TextStyle next) {
    static const struct {
        uint8_t attribute;
        const char *code;
    } codes[] = {{ATTRIBUTE_BOLD, ";1"},
                 {ATTRIBUTE_DIM, ";2"},
                 {ATTRIBUTE_ITALIC, ";3"},
                 {ATTRIBUTE_UNDERLINE, ";4"},
                 {ATTRIBUTE_REVERSE, ";7"}};

    if (current->foreground == next.foreground && current->attributes == next.attributes)
        return;
    *current = next;
    g_string_append(out, "\033[0");
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++) {
        if (next.attributes & codes[i].attribute)
            g_string_append(out, codes[i].code);
    }
    if (next.foreground != COLOUR_DEFAULT)
        g_string_append_printf(out, ";3%d", next.foreground);
    g_string_append_c(out, 'm');
}

static void print_cells(GString *out, const PagePrinter *printer, const Line *line, size_t length) {
    TextStyle style = PLAIN;
    for (size_t i = 0; i < length; i++) {
        const Cell *cell = line_cell(line, i);
        if (printer->colour)
            change_style(out, &style, style_for(PALETTE_BASIC, cell->foreground, cell->background));
        if (printer->unicode) {
            g_string_append_unichar(out, cell->character);
        } else {
            for (int column = 0; column < cell->width; column++)
                g_string_append_c(out, ascii_fallback(cell->character));
        }
    }
    change_style(out, &style, PLAIN);
    g_string_append_c(out, '\n');
}

static void point_at_wrong_values(GString *out, const Line *line) {
    int column = 0;
    int printed = 0;
    for (size_t i = 0; i < line_length(line); i++) {
        column += line_cell(line, i)->width;
        for (; line_cell(line, i)->background == BG_WRONG_VALUE && printed < column; printed++)
            g_string_append_c(out, printed < column - line_cell(line, i)->width ? ' ' : '^');
    }
    if (printed > 0)
        g_string_append_c(out, '\n');
}

char *print_page(const PagePrinter *printer, const Page *page) {
    GString *out = g_string_new(NULL);
    for (size_t i = 0; i < page_length(page); i++) {
        const Line *line = page_line(page, i);
        size_t length = line_length(line);
        while (length > 0 && line_cell(line, length - 1)->character == ' ')
            length--;
        print_cells(out, printer, line, length);
        if (!printer->colour)
            point_at_wrong_values(out, line);
    }
    return g_string_free(out, FALSE);
}

char *print_untrusted(const PagePrinter *printer, const char *bytes, size_t size) {
    GString *out = g_string_sized_new(size);
    for (Splitter lines = split_lines(bytes, size); split_next(&lines);) {
        g_autoptr(Line) line = line_new();
        line_add_bytes(line, FG_PLAIN, lines.text, lines.size);
        print_cells(out, printer, line, line_length(line));
    }
    return g_string_free(out, FALSE);
}
