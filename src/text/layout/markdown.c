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
    GArray *containers;  // the open ones, outermost first
    GArray *foregrounds; // of the open headings and spans
    Line *text;          // the paragraph, heading or cell so far
    bool broken;         // it follows a hard line break
    GString *code;       // the code block so far
    GPtrArray *cells;    // the table so far
    size_t columns;
} MarkdownRenderer;

static Container *innermost(const MarkdownRenderer *renderer) {
    return &g_array_index(renderer->containers, Container, renderer->containers->len - 1);
}

static void push_foreground(MarkdownRenderer *renderer, Foreground foreground) {
    g_array_append_val(renderer->foregrounds, foreground);
}

static void pop_foreground(MarkdownRenderer *renderer) {
    g_array_set_size(renderer->foregrounds, renderer->foregrounds->len - 1);
}

static Foreground current_foreground(const MarkdownRenderer *renderer) {
    return g_array_index(renderer->foregrounds, Foreground, renderer->foregrounds->len - 1);
}

// The page for a new block, after an empty line where one is due.
static Page *start_block(MarkdownRenderer *renderer) {
    const Container *container = innermost(renderer);
    if (!container->tight && !renderer->broken)
        page_gap(container->page);
    renderer->broken = false;
    return container->page;
}

static Line *take_text(MarkdownRenderer *renderer) {
    Line *text = renderer->text;
    renderer->text = line_new();
    return text;
}

// The items of a tight list have text with no paragraph around it, so any block may end one.
static void end_paragraph(MarkdownRenderer *renderer) {
    g_autoptr(Line) text = take_text(renderer);
    if (text->width > 0)
        page_wrap(start_block(renderer), NULL, text);
}

static void open_container(MarkdownRenderer *renderer, Foreground foreground, const char *first,
                           const char *rest) {
    const Container *parent = innermost(renderer);
    Container container = {.first = line_of(foreground, first), .rest = line_of(foreground, rest)};
    line_pad(container.rest, container.first->width);
    container.page = page_new(parent->page->width - container.first->width);
    g_array_append_val(renderer->containers, container);
}

static void open_list(MarkdownRenderer *renderer, bool tight, unsigned first_number) {
    open_container(renderer, FG_PLAIN, "", "");
    innermost(renderer)->tight = tight;
    innermost(renderer)->next_number = first_number;
}

static void open_item(MarkdownRenderer *renderer) {
    Container *list = innermost(renderer);
    const bool tight = list->tight;
    g_autofree char *bullet =
        list->next_number > 0 ? g_strdup_printf("%2u. ", list->next_number++) : g_strdup(" • ");
    open_container(renderer, FG_ACCENT, bullet, "");
    innermost(renderer)->tight = tight;
}

static void close_container(MarkdownRenderer *renderer) {
    const Container container = *innermost(renderer);
    g_array_set_size(renderer->containers, renderer->containers->len - 1);
    page_nest(start_block(renderer), container.first, container.rest, container.page);
    page_free(container.page);
    line_free(container.first);
    line_free(container.rest);
}

static void end_heading(MarkdownRenderer *renderer, unsigned level) {
    g_autoptr(Line) text = take_text(renderer);
    Page *page = start_block(renderer);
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
static void end_code(MarkdownRenderer *renderer, const MD_BLOCK_CODE_DETAIL *detail) {
    g_autoptr(Page) lines = page_new(0);
    if (is_cuda(&detail->lang)) {
        show_cuda(lines, renderer->code->str);
    } else {
        for (Splitter code = split_lines(renderer->code->str, renderer->code->len);
             split_next(&code);)
            line_add_bytes(page_add(lines), FG_PLAIN, code.text, code.size);
    }
    Page *page = start_block(renderer);
    int indent = CODE_INDENT;
    for (size_t i = 0; i < page_length(lines); i++)
        indent = CLAMP(page->width - page_line(lines, i)->width, 0, indent);
    for (size_t i = 0; i < page_length(lines); i++) {
        Line *line = page_add(page);
        line_pad(line, indent);
        line_append(line, page_line(lines, i));
        line_pad(line, page->width);
        line_fill_background(line, BG_BLOCK);
    }
    g_string_free(g_steal_pointer(&renderer->code), TRUE);
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *user_data) {
    MarkdownRenderer *renderer = user_data;
    end_paragraph(renderer);
    switch (type) {
    case MD_BLOCK_QUOTE:
        open_container(renderer, FG_ACCENT, "┃ ", "┃ ");
        break;
    case MD_BLOCK_UL:
        open_list(renderer, ((const MD_BLOCK_UL_DETAIL *)detail)->is_tight, 0);
        break;
    case MD_BLOCK_OL: {
        const MD_BLOCK_OL_DETAIL *list = detail;
        open_list(renderer, list->is_tight, MAX(list->start, 1));
        break;
    }
    case MD_BLOCK_LI:
        open_item(renderer);
        break;
    case MD_BLOCK_HR:
        page_rule(start_block(renderer));
        break;
    case MD_BLOCK_H:
        push_foreground(renderer, FG_HEADING);
        break;
    case MD_BLOCK_TH:
        push_foreground(renderer, FG_STRONG);
        break;
    case MD_BLOCK_CODE:
        renderer->code = g_string_new(NULL);
        break;
    default:
        break;
    }
    return 0;
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *user_data) {
    MarkdownRenderer *renderer = user_data;
    switch (type) {
    case MD_BLOCK_QUOTE:
    case MD_BLOCK_UL:
    case MD_BLOCK_OL:
    case MD_BLOCK_LI:
        end_paragraph(renderer);
        close_container(renderer);
        break;
    case MD_BLOCK_H:
        pop_foreground(renderer);
        end_heading(renderer, ((const MD_BLOCK_H_DETAIL *)detail)->level);
        break;
    case MD_BLOCK_CODE:
        end_code(renderer, detail);
        break;
    case MD_BLOCK_TH:
        pop_foreground(renderer);
        renderer->columns++;
        G_GNUC_FALLTHROUGH;
    case MD_BLOCK_TD:
        g_ptr_array_add(renderer->cells, take_text(renderer));
        break;
    case MD_BLOCK_TABLE:
        show_table(start_block(renderer), renderer->cells, renderer->columns);
        g_ptr_array_set_size(renderer->cells, 0);
        renderer->columns = 0;
        break;
    default:
        end_paragraph(renderer);
    }
    return 0;
}

static int enter_span(MD_SPANTYPE type, void *detail G_GNUC_UNUSED, void *user_data) {
    MarkdownRenderer *renderer = user_data;
    const Foreground foreground = type == MD_SPAN_CODE     ? FG_CODE
                                  : type == MD_SPAN_STRONG ? FG_STRONG
                                  : type == MD_SPAN_A      ? FG_LINK
                                                           : FG_EMPHASIS;
    push_foreground(renderer, current_foreground(renderer) == FG_HEADING ? FG_HEADING : foreground);
    return 0;
}

static int leave_span(MD_SPANTYPE type, void *detail, void *user_data) {
    MarkdownRenderer *renderer = user_data;
    pop_foreground(renderer);
    if (type != MD_SPAN_A)
        return 0;
    const MD_ATTRIBUTE *address = &((const MD_SPAN_A_DETAIL *)detail)->href;
    g_autofree char *target = g_strndup(address->text, address->size);
    g_autofree char *text = line_text(renderer->text);
    if (target != NULL && !g_str_has_suffix(text, target))
        line_addf(renderer->text, FG_FAINT, " (%s)", target);
    return 0;
}

// GLib's markup parser knows XML's five names and every numbered entity. Others stay as written.
static void add_decoded(GMarkupParseContext *context G_GNUC_UNUSED, const char *text, gsize size,
                        void *user_data, GError **error G_GNUC_UNUSED) {
    MarkdownRenderer *renderer = user_data;
    line_add_bytes(renderer->text, current_foreground(renderer), text, size);
}

static bool add_entity(MarkdownRenderer *renderer, const char *entity, size_t size) {
    static const GMarkupParser parser = {.text = add_decoded};
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, renderer, NULL);
    g_autofree char *element = g_strdup_printf("<e>%.*s</e>", (int)size, entity);
    return g_markup_parse_context_parse(context, element, -1, NULL);
}

static int add_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *user_data) {
    MarkdownRenderer *renderer = user_data;
    if (renderer->code != NULL) {
        g_string_append_len(renderer->code, text, size);
    } else if (type == MD_TEXT_SOFTBR) {
        line_add(renderer->text, current_foreground(renderer), " ");
    } else if (type == MD_TEXT_BR) {
        g_autoptr(Line) line = take_text(renderer);
        page_wrap(start_block(renderer), NULL, line);
        renderer->broken = true;
    } else if (type != MD_TEXT_ENTITY || !add_entity(renderer, text, size)) {
        line_add_bytes(renderer->text, current_foreground(renderer), text, size);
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
    g_autoptr(GArray) foregrounds = g_array_new(FALSE, FALSE, sizeof(Foreground));
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)line_free);
    MarkdownRenderer renderer = {
        .containers = containers, .foregrounds = foregrounds, .text = line_new(), .cells = cells};
    const Container document = {.page = page};
    g_array_append_val(containers, document);
    push_foreground(&renderer, FG_PLAIN);

    const Splitter body = split_lines(markdown, strlen(markdown));
    if (body.rest != body.end)
        md_parse(body.rest, (MD_SIZE)(body.end - body.rest), &parser, &renderer);
    line_free(renderer.text);
}
