#include "debugger/queries/array_view.h"

#include <inttypes.h>

#include "debugger/expr/evaluate.h"

#include "debugger/expr/pointer.h"
#include "debugger/queries/query.h"

// A variable nearer by may hide the name, or a later allocation may have taken it.
static bool answers_to_name(const Viewpoint *viewpoint, const Area *area) {
    g_auto(Viewpoint) own = *viewpoint;
    own.error = NULL;
    Value value = evaluate_text(&own, area->name);
    if (area->is_variable)
        return value.home == VALUE_IN_MEMORY && value.address == area->address;
    value = value_load(&own, value);
    return type_kind(value.type) == DEBUG_POINTER && value.bits == area->address &&
           (!area->type || debug_type_plain(value.type)->target->size == area->type->target->size);
}

static uint64_t row_size_of(const Area *area) {
    if (area->region && area->region->pitch > 0)
        return area->region->pitch;
    const DebugType *row = NULL;
    for (const DebugType *type = area->type; type && type_kind(type) == DEBUG_ARRAY;
         type = debug_type_plain(type)->target)
        row = type == area->type ? NULL : type;
    return row ? row->size : 0;
}

Sheet sheet_of(const Viewpoint *viewpoint, Area area, const DebugType *element) {
    if (!element || element->size == 0)
        element = area.type ? type_element(area.type) : &TYPE_BYTE;
    element = element->size > 0 ? element : &TYPE_BYTE;
    return (Sheet){
        area,
        area.name && answers_to_name(viewpoint, &area) ? g_strdup(area.name) : NULL,
        element,
        row_size_of(&area) / MAX(element->size, 1),
    };
}

void sheet_clear(Sheet *sheet) {
    area_clear(&sheet->area);
    g_clear_pointer(&sheet->base, g_free);
}

int64_t sheet_index(const Sheet *sheet, uint64_t address) {
    return index_at((int64_t)(address - sheet->area.address), sheet->element->size);
}

char *sheet_name(const Sheet *sheet) {
    return sheet->area.name ? g_strdup(sheet->area.name)
                            : g_strdup_printf("0x%" PRIx64, sheet->area.address);
}

char *sheet_cell_name(const Sheet *sheet, int64_t index) {
    return pointer_element(&sheet->area, sheet->base, sheet->element, index);
}

void sheet_describe(const Sheet *sheet, json_t *answer) {
    const Area *area = &sheet->area;
    answer_take_text(answer, "name", sheet_name(sheet));
    answer_set_text(answer, "space", area_space(area));
    answer_set_number(answer, "address", (int64_t)area->address);
    answer_take_text(answer, "element", type_bare_text(sheet->element));
    answer_set_number(answer, "element_size", (int64_t)sheet->element->size);
    answer_set_number(answer, "count", (int64_t)sheet_count(sheet));
    if (sheet->width > 0)
        answer_set_number(answer, "width", (int64_t)sheet->width);
    answer_set_flag(answer, "freed", area->region && !area->region->data);
}

static void add_visits(GArray *visits, const Trail *trail, uint32_t first, bool are_done) {
    for (uint32_t i = first; trail && i < MIN(trail->count, MOST_TOUCHES); i++)
        g_array_append_vals(visits, &(Visit){&trail->touches[i], are_done}, 1);
}

GArray *scene_visits(const Scene *scene) {
    GArray *visits = g_array_new(FALSE, FALSE, sizeof(Visit));
    if (scene->block) {
        const WarpScene *warp = &scene->warps[scene->thread / WARP_SIZE];
        add_visits(visits, &warp->before, 0, true);
        add_visits(visits, &warp->so_far, 0, true);
        add_visits(visits, scene->line, warp->so_far.count, false);
    }
    return visits;
}

static bool is_touched(const Touch *touch, uint64_t address, uint64_t size) {
    FOR_ACTIVE_LANES(lane, touch->lanes)
        if (touch->addresses[lane] < address + size &&
            address < touch->addresses[lane] + touch->size)
            return true;
    return false;
}

// The first row that ends after the address is the one to try.
static bool is_swept(const Sweep *sweep, uint64_t address, uint64_t size) {
    const uint64_t first_end = sweep->address + sweep->width;
    const uint64_t row =
        address < first_end ? 0 : (address - first_end) / MAX(sweep->pitch, sweep->width) + 1;
    return row < sweep->height && sweep->address + row * sweep->pitch < address + size;
}

char *scene_marks(const Scene *scene, const GArray *visits, uint64_t address, uint64_t size) {
    static const char LETTERS[] = "rwRW";
    static const unsigned BY_KIND[] = {[ACCESS_READ] = 1, [ACCESS_WRITE] = 2, [ACCESS_ATOMIC] = 3};
    unsigned marks = 0;
    for (guint i = 0; i < visits->len; i++) {
        const Visit visit = g_array_index(visits, Visit, i);
        if (is_touched(visit.touch, address, size))
            marks |= BY_KIND[visit.touch->kind] << (visit.is_done ? 0 : 2);
    }
    for (size_t i = 0; i < scene->sweep_count; i++)
        if (scene->sweeps[i].width > 0 && is_swept(&scene->sweeps[i], address, size))
            marks |= BY_KIND[scene->sweeps[i].kind];

    GString *letters = g_string_new(NULL);
    FOR_ACTIVE_LANES(bit, marks)
        g_string_append_c(letters, LETTERS[bit]);
    return g_string_free(letters, FALSE);
}
