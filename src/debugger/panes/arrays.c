#include "debugger/panes/arrays.h"

#include "text/reports/outcome.h"

enum { WIDEST_NAME = 20, WIDEST_SHAPE = 24, BAR_WIDTH = 8, MOST_ARRAYS = 200, SPACE_WIDTH = 9 };

static const json_t *same_array_in(const json_t *reply, const json_t *array) {
    const json_t *other = NULL;
    for (size_t i = 0; (other = answer_item(reply, "arrays", i)) != NULL; i++)
        if (answer_number(other, "address") == answer_number(array, "address") &&
            answer_is(other, "name", answer_text(array, "name")))
            break;
    return other;
}

static const char *sign_of(const json_t *array, const json_t *before) {
    const json_t *former = same_array_in(before, array);
    if (!answer_has(before, "arrays"))
        return " ";
    if (former == NULL)
        return "+";
    const bool same = answer_number(former, "written") == answer_number(array, "written") &&
                      answer_flag(former, "freed") == answer_flag(array, "freed");
    return same ? " " : "*";
}

static Line *name_of(const json_t *array) {
    Line *name =
        line_of(answer_flag(array, "freed") ? FG_FAINT : FG_STRONG, answer_text(array, "name"));
    line_clip(name, WIDEST_NAME);
    return name;
}

static Line *shape_of(const json_t *array) {
    Line *shape = line_new();
    line_add_count(shape, FG_NUMBER, (uint64_t)answer_number(array, "count"));
    line_add(shape, FG_FAINT, " × ");
    line_add(shape, FG_TYPE, answer_text(array, "element"));
    line_clip(shape, WIDEST_SHAPE);
    return shape;
}

// Only none reads as none, and only all as all.
static int share_of(const json_t *array, int whole) {
    const int64_t written = answer_number(array, "written");
    const int64_t size = answer_number(array, "size");
    if (written == 0 || written >= size)
        return written == 0 ? 0 : whole;
    return (int)CLAMP(written * whole / size, 1, whole - 1);
}

static void add_state(Line *line, const json_t *array, const char *main_file) {
    if (answer_flag(array, "freed")) {
        line_add(line, FG_WARNING, answer_has(array, "freed_at") ? "freed at " : "freed");
        add_place(line, FG_WARNING, answer_place(json_object_get(array, "freed_at")), main_file);
        return;
    }
    const int filled = share_of(array, BAR_WIDTH);
    line_repeat(line, FG_GOOD, "■", filled);
    line_repeat(line, FG_FAINT, "·", BAR_WIDTH - filled);
    line_addf(line, FG_FAINT, " %3d%% written", share_of(array, 100));
}

void show_arrays(Page *page, const json_t *reply, const json_t *before, const char *main_file) {
    if (show_refusal(page, reply))
        return;
    const size_t count = answer_count(reply, "arrays");
    const size_t first = count - MIN(count, MOST_ARRAYS);
    if (count == 0)
        page_say(page, FG_FAINT, "Nothing is allocated on the device.");
    if (first > 0)
        page_sayf(page, FG_FAINT, "… %zu older ones are left out", first);

    int names = 0;
    int shapes = 0;
    for (size_t i = first; i < count; i++) {
        g_autoptr(Line) name = name_of(answer_item(reply, "arrays", i));
        g_autoptr(Line) shape = shape_of(answer_item(reply, "arrays", i));
        names = MAX(names, name->width);
        shapes = MAX(shapes, shape->width);
    }
    for (size_t i = first; i < count; i++) {
        const json_t *array = answer_item(reply, "arrays", i);
        g_autoptr(Line) name = name_of(array);
        g_autoptr(Line) shape = shape_of(array);
        Line *line = page_add(page);
        line->subjects[SIDE_LEFT] = array;
        const char *sign = sign_of(array, before);
        line->landmark = *sign != ' ';
        line_addf(line, FG_WARNING_STRONG, "%s ", sign);
        line_append(line, name);
        line_pad(line, 2 + names + 2);
        line_addf(line, FG_FAINT, "%-*s", SPACE_WIDTH, answer_text(array, "space"));
        line_append(line, shape);
        line_pad(line, line->width + shapes - shape->width + 2);
        add_state(line, array, main_file);

        g_autoptr(Line) origin = line_new();
        add_place(origin, FG_FAINT, answer_place(json_object_get(array, "allocated")), main_file);
        if (line->width + origin->width < page->width)
            line_justify(line, origin, page->width);
        line_clip(line, page->width);
    }
}
