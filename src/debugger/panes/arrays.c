#include "debugger/panes/arrays.h"

#include "text/reports/outcome.h"

enum { WIDEST_NAME = 20, WIDEST_SHAPE = 24, BAR_WIDTH = 8, MOST_ARRAYS = 200, SPACE_WIDTH = 9 };

static const ListedArray *same_array_in(const ArraysReply *reply, const ListedArray *array) {
    for (const ListedArray *other = reply->arrays; other < reply->arrays + reply->count; other++)
        if (other->shape.address == array->shape.address &&
            g_str_equal(other->shape.name, array->shape.name))
            return other;
    return NULL;
}

static const char *sign_of(const ListedArray *array, const ArraysReply *before) {
    if (before == NULL || before->error != NULL)
        return " ";
    const ListedArray *former = same_array_in(before, array);
    if (former == NULL)
        return "+";
    const bool same =
        former->written == array->written && former->shape.is_freed == array->shape.is_freed;
    return same ? " " : "*";
}

static Line *name_of(const ListedArray *array) {
    Line *name = line_of(array->shape.is_freed ? FG_FAINT : FG_STRONG, array->shape.name);
    line_clip(name, WIDEST_NAME);
    return name;
}

static Line *shape_of(const ListedArray *array) {
    Line *shape = line_new();
    line_add_count(shape, FG_NUMBER, (uint64_t)array->shape.count);
    line_add(shape, FG_FAINT, " × ");
    line_add(shape, FG_TYPE, array->shape.element);
    line_clip(shape, WIDEST_SHAPE);
    return shape;
}

// The written share, out of `whole`. Rounding never makes a partly written array look empty or
// full.
static int share_of(const ListedArray *array, int whole) {
    const int64_t written = array->written;
    const int64_t size = array->size;
    if (written == 0 || written >= size)
        return written == 0 ? 0 : whole;
    return (int)CLAMP(written * whole / size, 1, whole - 1);
}

static void add_state(Line *line, const ListedArray *array, const char *main_file) {
    if (array->shape.is_freed) {
        line_add(line, FG_WARNING, array->freed_at.file != NULL ? "freed at " : "freed");
        add_place(line, FG_WARNING, array->freed_at, main_file);
        return;
    }
    const int filled = share_of(array, BAR_WIDTH);
    line_repeat(line, FG_GOOD, "■", filled);
    line_repeat(line, FG_FAINT, "·", BAR_WIDTH - filled);
    line_addf(line, FG_FAINT, " %3d%% written", share_of(array, 100));
}

void show_arrays(Page *page, const ArraysReply *reply, const ArraysReply *before,
                 const char *main_file) {
    if (show_query_error(page, reply->error))
        return;
    const size_t count = reply->count;
    const size_t first = count - MIN(count, MOST_ARRAYS);
    if (count == 0)
        page_say(page, FG_FAINT, "Nothing is allocated on the device.");
    if (first > 0)
        page_sayf(page, FG_FAINT, "… %zu older ones are left out", first);

    int names = 0;
    int shapes = 0;
    for (size_t i = first; i < count; i++) {
        g_autoptr(Line) name = name_of(&reply->arrays[i]);
        g_autoptr(Line) shape = shape_of(&reply->arrays[i]);
        names = MAX(names, name->width);
        shapes = MAX(shapes, shape->width);
    }
    for (size_t i = first; i < count; i++) {
        const ListedArray *array = &reply->arrays[i];
        g_autoptr(Line) name = name_of(array);
        g_autoptr(Line) shape = shape_of(array);
        Line *line = page_add(page);
        line->subjects[SIDE_RIGHT] = array;
        const char *sign = sign_of(array, before);
        line->landmark = *sign != ' ';
        line_addf(line, FG_WARNING_STRONG, "%s ", sign);
        line_append(line, name);
        line_pad(line, 2 + names + 2);
        line_addf(line, FG_FAINT, "%-*s", SPACE_WIDTH, array->shape.space);
        line_append(line, shape);
        line_pad(line, line->width + shapes - shape->width + 2);
        add_state(line, array, main_file);

        g_autoptr(Line) origin = line_new();
        add_place(origin, FG_FAINT, array->allocated_at, main_file);
        if (line->width + origin->width < page->width)
            line_justify(line, origin, page->width);
        line_clip(line, page->width);
    }
}
