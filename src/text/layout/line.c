#include "text/layout/line.h"

#include <inttypes.h>
#include <string.h>

enum { TAB_STOP = 8, REPLACEMENT = 0xFFFD, DELETE = 0x7F, MAX_COMBINING = 3 };

Line *line_new(void) {
    Line *line = g_new0(Line, 1);
    line->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    return line;
}

void line_free(Line *line) {
    g_array_unref(line->cells);
    g_free(line);
}

Line *line_of(Foreground foreground, const char *text) {
    Line *line = line_new();
    line_add(line, foreground, text);
    return line;
}

static void add_cell(Line *line, Foreground foreground, gunichar character, uint8_t width) {
    const Cell cell = {character, width, (uint8_t)foreground, BG_NONE};
    g_array_append_val(line->cells, cell);
    line->width += width;
}

// A combining mark needs a letter to sit on, and a terminal's cell holds only a few.
static bool can_combine(const Line *line) {
    const size_t length = line_length(line);
    for (size_t back = 1; back <= MIN(length, MAX_COMBINING); back++) {
        if (line_cell(line, length - back)->width > 0)
            return true;
    }
    return false;
}

static bool is_visible(gunichar character) {
    const GUnicodeType type = g_unichar_type(character);
    return g_unichar_isprint(character) && type != G_UNICODE_LINE_SEPARATOR &&
           type != G_UNICODE_PARAGRAPH_SEPARATOR;
}

static void add_character(Line *line, Foreground foreground, gunichar character) {
    if (character >= ' ' && character < DELETE) {
        add_cell(line, foreground, character, 1);
    } else if (character == '\t') {
        line_pad(line, (line->width / TAB_STOP + 1) * TAB_STOP);
    } else if (character <= DELETE) {
        add_cell(line, FG_ESCAPED, '^', 1);
        add_cell(line, FG_ESCAPED, character ^ '@', 1);
    } else if (!is_visible(character)) {
        add_cell(line, FG_ESCAPED, REPLACEMENT, 1);
    } else if (!g_unichar_iszerowidth(character)) {
        add_cell(line, foreground, character, g_unichar_iswide(character) ? 2 : 1);
    } else if (can_combine(line)) {
        add_cell(line, foreground, character, 0);
    }
}

void line_add_bytes(Line *line, Foreground foreground, const char *bytes, size_t size) {
    for (const char *at = bytes, *end = bytes + size; at < end;) {
        const gunichar character = *at == '\0' ? 0 : g_utf8_get_char_validated(at, end - at);
        if (g_unichar_validate(character)) {
            add_character(line, foreground, character);
            at = g_utf8_next_char(at);
        } else {
            add_cell(line, FG_ESCAPED, REPLACEMENT, 1);
            at++;
        }
    }
}

void line_add(Line *line, Foreground foreground, const char *text) {
    line_add_bytes(line, foreground, text, strlen(text));
}

void line_addf(Line *line, Foreground foreground, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    line_add(line, foreground, text);
}

void line_add_prose(Line *line, Foreground foreground, const char *text) {
    g_autofree char *flat = g_strstrip(g_strdelimit(g_strdup(text), "\r\n", ' '));
    g_auto(GStrv) parts = g_strsplit(flat, "`", 0);
    for (size_t i = 0; parts[i] != NULL; i++) {
        const bool opened = i % 2 == 1;
        const bool closed = parts[i + 1] != NULL;
        if (opened && !closed)
            line_add(line, foreground, "`");
        line_add(line, opened && closed ? FG_CODE : foreground, parts[i]);
    }
}

void line_repeat(Line *line, Foreground foreground, const char *text, int times) {
    for (int i = 0; i < times; i++)
        line_add(line, foreground, text);
}

void line_add_count(Line *line, Foreground foreground, uint64_t count) {
    uint64_t scale = 1;
    while (count / scale >= 1000)
        scale *= 1000;
    line_addf(line, foreground, "%" PRIu64, count / scale);
    while ((scale /= 1000) > 0)
        line_addf(line, foreground, ",%03" PRIu64, count / scale % 1000);
}

void line_append(Line *line, const Line *other) {
    line_append_range(line, other, 0, line_length(other));
}

void line_append_range(Line *line, const Line *other, size_t start, size_t end) {
    for (size_t i = start; i < end; i++) {
        g_array_append_vals(line->cells, line_cell(other, i), 1);
        line->width += line_cell(other, i)->width;
    }
}

void line_pad(Line *line, int width) {
    while (line->width < width)
        add_cell(line, FG_PLAIN, ' ', 1);
}

void line_clip(Line *line, int width) {
    if (line->width <= width)
        return;
    size_t length = line_length(line);
    while (length > 0 && line->width >= width)
        line->width -= line_cell(line, --length)->width;
    g_array_set_size(line->cells, (guint)length);
    if (width > 0)
        line_add(line, FG_FAINT, "…");
}

void line_justify(Line *line, const Line *tail, int width) {
    line_clip(line, width - tail->width - (tail->width > 0));
    line_pad(line, width - tail->width);
    line_append(line, tail);
    line_clip(line, width);
}

void line_highlight(Line *line, size_t start, size_t end, Background background) {
    for (size_t i = start; i < MIN(end, line_length(line)); i++)
        line_cell(line, i)->background = (uint8_t)background;
}

void line_fill_background(Line *line, Background background) {
    for (size_t i = 0; i < line_length(line); i++) {
        if (line_cell(line, i)->background == BG_NONE)
            line_cell(line, i)->background = (uint8_t)background;
    }
}

size_t line_indentation(const Line *line) {
    size_t count = 0;
    while (count < line_length(line) && line_cell(line, count)->character == ' ')
        count++;
    return count;
}

void line_link(Line *line, Side side, const char *file, uint32_t number) {
    if (file != NULL)
        line->links[side] = (Link){g_intern_string(file), number};
}

char *line_text(const Line *line) {
    GString *text = g_string_sized_new(line_length(line));
    for (size_t i = 0; i < line_length(line); i++)
        g_string_append_unichar(text, line_cell(line, i)->character);
    return g_string_free(text, FALSE);
}
