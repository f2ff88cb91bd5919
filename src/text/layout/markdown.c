#include "text/layout/markdown.h"

#include <md4c.h>
#include <string.h>

#include "text/layout/split.h"
#include "text/layout/syntax.h"
#include "text/layout/table.h"

enum { CODE_INDENT = 2 };

// A block that holds other blocks: the document, a quotation, a list or one of its items. Each is
// laid out on a page of its own, which is nested into its parent's when it ends.
typedef struct {
    Page *page;
    Line *first; // the margin of its first line
    Line *rest;
    bool tight;           // no empty lines between its blocks
    unsigned next_number; // in a numbered list; otherwise 0
} Container;

typedef struct {
    GArray *containers; // the open ones, outermost first
    GArray *inks;       // of the open headings and spans
    Line *text;         // the paragraph, heading or cell so far
    bool broken;        // it follows a hard line break
    GString *code;      // the code block so far
    GPtrArray *cells;   // the table so far
    size_t columns;
} Reader;

static Container *innermost(const Reader *reader) {
    return &g_array_index(reader->containers, Container, reader->containers->len - 1);
}

static void push_ink(Reader *reader, Foreground foreground) {
    g_array_append_val(reader->inks, foreground);
}

static void pop_ink(Reader *reader) {
    g_array_set_size(reader->inks, reader->inks->len - 1);
}

static Foreground current_ink(const Reader *reader) {
    return g_array_index(reader->inks, Foreground, reader->inks->len - 1);
}

// The page for a new block, after an empty line where one is due.
static Page *start_block(Reader *reader) {
    const Container *container = innermost(reader);
    if (!container->tight && !reader->broken)
        page_gap(container->page);
    reader->broken = false;
    return container->page;
}

static Line *take_text(Reader *reader) {
    Line *text = reader->text;
    reader->text = line_new();
    return text;
}

// The items of a tight list have text with no paragraph around it, so any block may end one.
static void end_paragraph(Reader *reader) {
    g_autoptr(Line) text = take_text(reader);
    if (text->width > 0)
        page_wrap(start_block(reader), NULL, text);
}

static void open_container(Reader *reader, Foreground foreground, const char *first,
                           const char *rest) {
    const Container *parent = innermost(reader);
    Container container = {.first = line_of(foreground, first), .rest = line_of(foreground, rest)};
    line_pad(container.rest, container.first->width);
    container.page = page_new(parent->page->width - container.first->width);
    g_array_append_val(reader->containers, container);
}

static void open_list(Reader *reader, bool tight, unsigned first_number) {
    open_container(reader, FG_PLAIN, "", "");
    innermost(reader)->tight = tight;
    innermost(reader)->next_number = first_number;
}

static void open_item(Reader *reader) {
    Container *list = innermost(reader);
    const bool tight = list->tight;
    g_autofree char *bullet =
        list->next_number > 0 ? g_strdup_printf("%2u. ", list->next_number++) : g_strdup(" • ");
    open_container(reader, FG_ACCENT, bullet, "");
    innermost(reader)->tight = tight;
}

static void close_container(Reader *reader) {
    const Container container = *innermost(reader);
    g_array_set_size(reader->containers, reader->containers->len - 1);
    page_nest(start_block(reader), container.first, container.rest, container.page);
    page_free(container.page);
    line_free(container.first);
    line_free(container.rest);
}

static void end_heading(Reader *reader, unsigned level) {
    g_autoptr(Line) text = take_text(reader);
    Page *page = start_block(reader);
    text->landmark = level <= 2;
    page_wrap(page, NULL, text);
    if (level == 1) {
        line_repeat(page_add(page), FG_ACCENT, "━", MIN(text->width, page->width));
    } else if (level == 2 && text->width + 1 < page->width) {
        Line *last = page_line(page, page_length(page) - 1);
        line_add(last, FG_PLAIN, " ");
        line_repeat(last, FG_RULE, "─", page->width - last->width);
    }
}

static bool is_cuda(const MD_ATTRIBUTE *language) {
    g_autofree char *name = g_strndup(language->text, language->size);
    const char *const names[] = {"c", "cpp", "c++", "cu", "cuda", "java", NULL};
    return name != NULL && g_strv_contains(names, name);
}

// Code keeps its shape. It is indented on a block of colour, as far as there is room for that.
static void end_code(Reader *reader, const MD_BLOCK_CODE_DETAIL *detail) {
    g_autoptr(Page) lines = page_new(0);
    if (is_cuda(&detail->lang)) {
        show_cuda(lines, reader->code->str);
    } else {
        for (Splitter code = split_lines(reader->code->str, reader->code->len); split_next(&code);)
            line_add_bytes(page_add(lines), FG_PLAIN, code.text, code.size);
    }
    Page *page = start_block(reader);
    int indent = CODE_INDENT;
    for (size_t i = 0; i < page_length(lines); i++)
        indent = CLAMP(page->width - page_line(lines, i)->width, 0, indent);
    for (size_t i = 0; i < page_length(lines); i++) {
        Line *line = page_add(page);
        line_pad(line, indent);
        line_append(line, page_line(lines, i));
        line_pad(line, page->width);
        line_wash(line, BG_BLOCK);
    }
    g_string_free(g_steal_pointer(&reader->code), TRUE);
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *user_data) {
    Reader *reader = user_data;
    end_paragraph(reader);
    switch (type) {
    case MD_BLOCK_QUOTE:
        open_container(reader, FG_ACCENT, "┃ ", "┃ ");
        break;
    case MD_BLOCK_UL:
        open_list(reader, ((const MD_BLOCK_UL_DETAIL *)detail)->is_tight, 0);
        break;
    case MD_BLOCK_OL: {
        const MD_BLOCK_OL_DETAIL *list = detail;
        open_list(reader, list->is_tight, MAX(list->start, 1));
        break;
    }
    case MD_BLOCK_LI:
        open_item(reader);
        break;
    case MD_BLOCK_HR:
        page_rule(start_block(reader));
        break;
    case MD_BLOCK_H:
        push_ink(reader, FG_HEADING);
        break;
    case MD_BLOCK_TH:
        push_ink(reader, FG_STRONG);
        break;
    case MD_BLOCK_CODE:
        reader->code = g_string_new(NULL);
        break;
    default:
        break;
    }
    return 0;
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *user_data) {
    Reader *reader = user_data;
    switch (type) {
    case MD_BLOCK_QUOTE:
    case MD_BLOCK_UL:
    case MD_BLOCK_OL:
    case MD_BLOCK_LI:
        end_paragraph(reader);
        close_container(reader);
        break;
    case MD_BLOCK_H:
        pop_ink(reader);
        end_heading(reader, ((const MD_BLOCK_H_DETAIL *)detail)->level);
        break;
    case MD_BLOCK_CODE:
        end_code(reader, detail);
        break;
    case MD_BLOCK_TH:
        pop_ink(reader);
        reader->columns++;
        G_GNUC_FALLTHROUGH;
    case MD_BLOCK_TD:
        g_ptr_array_add(reader->cells, take_text(reader));
        break;
    case MD_BLOCK_TABLE:
        show_table(start_block(reader), reader->cells, reader->columns);
        g_ptr_array_set_size(reader->cells, 0);
        reader->columns = 0;
        break;
    default:
        end_paragraph(reader);
    }
    return 0;
}

static int enter_span(MD_SPANTYPE type, void *detail G_GNUC_UNUSED, void *user_data) {
    Reader *reader = user_data;
    const Foreground foreground = type == MD_SPAN_CODE     ? FG_CODE
                                  : type == MD_SPAN_STRONG ? FG_STRONG
                                  : type == MD_SPAN_A      ? FG_LINK
                                                           : FG_EMPHASIS;
    push_ink(reader, current_ink(reader) == FG_HEADING ? FG_HEADING : foreground);
    return 0;
}

static int leave_span(MD_SPANTYPE type, void *detail, void *user_data) {
    Reader *reader = user_data;
    pop_ink(reader);
    if (type != MD_SPAN_A)
        return 0;
    const MD_ATTRIBUTE *address = &((const MD_SPAN_A_DETAIL *)detail)->href;
    g_autofree char *target = g_strndup(address->text, address->size);
    g_autofree char *text = line_text(reader->text);
    if (target != NULL && !g_str_has_suffix(text, target))
        line_addf(reader->text, FG_FAINT, " (%s)", target);
    return 0;
}

// GLib's markup parser knows XML's five names and every numbered entity. Others stay as written.
static void add_decoded(GMarkupParseContext *context G_GNUC_UNUSED, const char *text, gsize size,
                        void *user_data, GError **error G_GNUC_UNUSED) {
    Reader *reader = user_data;
    line_add_bytes(reader->text, current_ink(reader), text, size);
}

static bool add_entity(Reader *reader, const char *entity, size_t size) {
    static const GMarkupParser parser = {.text = add_decoded};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, reader, NULL);
    g_autofree char *element = g_strdup_printf("<e>%.*s</e>", (int)size, entity);
    return g_markup_parse_context_parse(context, element, -1, NULL);
}

static int add_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *user_data) {
    Reader *reader = user_data;
    if (reader->code != NULL) {
        g_string_append_len(reader->code, text, size);
    } else if (type == MD_TEXT_SOFTBR) {
        line_add(reader->text, current_ink(reader), " ");
    } else if (type == MD_TEXT_BR) {
        g_autoptr(Line) line = take_text(reader);
        page_wrap(start_block(reader), NULL, line);
        reader->broken = true;
    } else if (type != MD_TEXT_ENTITY || !add_entity(reader, text, size)) {
        line_add_bytes(reader->text, current_ink(reader), text, size);
    }
    return 0;
}

void show_markdown(Page *page, const char *markdown) {
    // No HTML, so that a launch's <<<blocks, threads>>> stays text.
    static const MD_PARSER parser = {.flags = MD_FLAG_TABLES | MD_FLAG_NOHTML,
                                     .enter_block = enter_block,
                                     .leave_block = leave_block,
                                     .enter_span = enter_span,
                                     .leave_span = leave_span,
                                     .text = add_text};
    g_autoptr(GArray) containers = g_array_new(FALSE, FALSE, sizeof(Container));
    g_autoptr(GArray) inks = g_array_new(FALSE, FALSE, sizeof(Foreground));
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)line_free);
    Reader reader = {.containers = containers, .inks = inks, .text = line_new(), .cells = cells};
    const Container document = {.page = page};
    g_array_append_val(containers, document);
    push_ink(&reader, FG_PLAIN);

    const Splitter body = split_lines(markdown, strlen(markdown));
    if (body.rest != body.end)
        md_parse(body.rest, (MD_SIZE)(body.end - body.rest), &parser, &reader);
    line_free(reader.text);
}
