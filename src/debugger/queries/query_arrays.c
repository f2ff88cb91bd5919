// The questions about memory as a whole: arrays and cells.
#include <inttypes.h>

#include "debugger/expr/format.h"
#include "debugger/expr/names.h"
#include "debugger/expr/syntax.h"
#include "debugger/queries/array_view.h"
#include "debugger/queries/query.h"
#include "sim/core/device.h"

enum { MOST_ARRAYS = 500, MOST_CELLS = 4096, CELLS_BEFORE = 64 };

// No index goes further, so that addresses do not overflow.
static const int64_t FURTHEST_CELL = INT64_C(1) << 40;

static void set_place(json_t *entry, const char *key, SourcePlace place) {
    if (place.file || place.site)
        json_object_set_new(entry, key, answer_set_place(json_object(), place));
}

// Its name may mean something else here, and then it goes by its address.
static char *expression_for(const Sheet *sheet) {
    const Area *area = &sheet->area;
    if (sheet->base)
        return g_strconcat(
            area->is_variable && (!area->type || type_kind(area->type) != DEBUG_ARRAY) ? "&" : "",
            sheet->base, NULL);
    g_autofree char *cast = type_text(type_pointer_to(sheet->element));
    return g_strdup_printf("(%s)0x%" PRIx64, cast, area->address);
}

static void add_array(const Question *question, const GArray *visits, json_t *list,
                      const Region *region) {
    if (json_array_size(list) == MOST_ARRAYS)
        return;
    g_auto(Sheet) sheet = sheet_of(question->viewpoint, area_of(question->viewpoint, region), NULL);
    if (sheet.area.is_hidden && region->kind != REGION_SHARED)
        return;
    g_autofree char *marks = scene_marks(question->scene, visits, region->address, region->size);
    json_t *entry = list_add_entry(list);
    sheet_describe(&sheet, entry);
    answer_take_text(entry, "expression", expression_for(&sheet));
    answer_set_number(entry, "size", (int64_t)region->size);
    answer_set_number(entry, "written", (int64_t)region_written(region));
    answer_set_flag(entry, "variable", sheet.area.is_variable);
    answer_set_flag(entry, "touched", *marks != '\0');
    set_place(entry, "allocated", region->allocated);
    set_place(entry, "freed_at", region->freed);
}

// Freed ones too, in the order in which they were made.
static GPtrArray *all_regions(void) {
    const Memory *memory = &device.memory;
    GPtrArray *regions = g_ptr_array_new();
    for (uint64_t i = 0; i < memory->next_granule; i++)
        if (memory->granules[i] && (i == 0 || memory->granules[i] != memory->granules[i - 1]))
            g_ptr_array_add(regions, memory->granules[i]);
    g_ptr_array_extend(regions, memory->registered, NULL, NULL);
    return regions;
}

json_t *answer_arrays(const Question *question) {
    const Block *block = question->scene->block;
    json_t *answer = json_object();
    json_t *list = answer_add_list(answer, "arrays");
    g_autoptr(GArray) visits = scene_visits(question->scene);
    for (uint32_t i = 0; block && i < block->array_count; i++)
        add_array(question, visits, list, &block->arrays[i]);

    // A variable has no memory until something asks for it.
    g_array_unref(names_globals(question->viewpoint, NULL));
    g_autoptr(GPtrArray) regions = all_regions();
    for (int variables = 1; variables >= 0; variables--)
        for (guint i = 0; i < regions->len; i++)
            if ((((const Region *)regions->pdata[i])->symbol != NULL) == variables)
                add_array(question, visits, list, regions->pdata[i]);
    return answer;
}

static const DebugType *chosen_element(const Question *question) {
    const char *text = question_text(question, "element");
    const DebugType *element = text && *text ? type_from_text(question->viewpoint, text) : NULL;
    if (text && *text && (!element || element->size == 0))
        viewpoint_fail(question->viewpoint, INSPECT_ERROR_REFUSED,
                       "`%.60s` is no type that a cell can have.", text);
    return element;
}

// An array or a variable is seen by itself, and a pointer with all that is around where it points.
static bool open_sheet(const Question *question, Sheet *sheet, uint64_t *address) {
    Viewpoint *viewpoint = question->viewpoint;
    const DebugType *element = chosen_element(question);
    Value value = question_value(question);
    const bool is_pointer = type_kind(value.type) == DEBUG_POINTER;
    value = is_pointer ? value_load(viewpoint, value) : value;
    const DebugType *seen = is_pointer ? debug_type_plain(value.type)->target : value.type;
    *address = is_pointer ? (uint64_t)value.bits : value.address;
    Area area = area_at(viewpoint, *address);
    if (value.doubt || area.address == 0 || (!is_pointer && value.home != VALUE_IN_MEMORY)) {
        g_autofree char *text = format_value(viewpoint, value, 0);
        viewpoint_fail(viewpoint, INSPECT_ERROR_REFUSED,
                       "There is no array to show: `%.60s` is %.100s.",
                       question_text(question, "expression"), text);
    }
    if (viewpoint->error) {
        area_clear(&area);
        return false;
    }

    element = element ? element : type_element(seen);
    const bool is_part = type_kind(value.type) == DEBUG_ARRAY &&
                         (*address != area.address || value.type->size != area.size);
    if (is_part) {
        area_clear(&area);
        area =
            (Area){area.region,      *address,
                   value.type->size, expression_as_operand(question_text(question, "expression")),
                   value.type,       .is_variable = true};
    }
    *sheet = sheet_of(viewpoint, area, element);
    if (is_pointer && type_kind(seen) == DEBUG_ARRAY)
        sheet->width = seen->size / sheet->element->size;

    // The cells start where the pointer's elements do.
    const uint64_t skew =
        *address - area.address - (uint64_t)sheet_index(sheet, *address) * sheet->element->size;
    if (skew != 0) {
        sheet->area.address += skew;
        sheet->area.size -= MIN(skew, sheet->area.size);
        g_clear_pointer(&sheet->base, g_free);
    }
    return true;
}

// Returns the lowest index.
static int64_t set_range(const Question *question, const Sheet *sheet, const GArray *visits,
                         json_t *answer) {
    int64_t lowest = 0;
    int64_t highest = (int64_t)sheet_count(sheet) - 1;
    for (guint i = 0; i < visits->len; i++) {
        const Touch *touch = g_array_index(visits, Visit, i).touch;
        FOR_ACTIVE_LANES(lane, touch->lanes) {
            if (!sheet->area.region ||
                area_region_near(question->viewpoint, touch->addresses[lane]) != sheet->area.region)
                continue;
            const int64_t index = sheet_index(sheet, touch->addresses[lane]);
            if (lane == question->viewpoint->lane)
                answer_set_number(answer, "focus", index);
            if (lanes_have(touch->strays, lane)) {
                lowest = MIN(lowest, index);
                highest =
                    MAX(highest, sheet_index(sheet, touch->addresses[lane] + touch->size - 1));
            }
        }
    }
    answer_set_number(answer, "lowest", lowest);
    answer_set_number(answer, "highest", highest);
    return lowest;
}

static Doubt doubt_in(const Viewpoint *viewpoint, const Sheet *sheet, int64_t index, Value cell) {
    if (index < 0 || (uint64_t)index >= sheet_count(sheet))
        return DOUBT_STRAY;
    const uint64_t size = MIN(cell.type->size, MOST_CELLS);
    g_autofree uint8_t *bytes = g_malloc(size);
    return area_peek(viewpoint, cell.address, bytes, size);
}

static void add_cell(const Question *question, const Sheet *sheet, const GArray *visits,
                     json_t *cells, int64_t index) {
    const uint64_t size = sheet->element->size;
    const Value cell =
        value_in_memory(sheet->element, sheet->area.address + (uint64_t)index * size);
    const Doubt doubt = doubt_in(question->viewpoint, sheet, index, cell);
    g_autofree char *touched = scene_marks(question->scene, visits, cell.address, size);
    json_t *entry = list_add_entry(cells);
    answer_set_number(entry, "index", index);
    answer_take_text(entry, "text",
                     doubt ? g_strdup(doubt == DOUBT_STRAY ? "!" : "?")
                           : format_cell(question->viewpoint, cell, question->letter));
    answer_take_text(entry, "expression", sheet_cell_name(sheet, index));
    const char *state = doubt == DOUBT_STRAY ? "o" : "u";
    if (doubt || *touched)
        answer_take_text(entry, "marks", g_strconcat(touched, doubt ? state : "", NULL));
}

json_t *answer_cells(const Question *question) {
    g_auto(Sheet) sheet = {0};
    uint64_t address = 0;
    if (!open_sheet(question, &sheet, &address))
        return NULL;
    json_t *answer = json_object();
    g_autoptr(GArray) visits = scene_visits(question->scene);
    sheet_describe(&sheet, answer);
    answer_set_number(answer, "origin", sheet_index(&sheet, address));
    const int64_t lowest = set_range(question, &sheet, visits, answer);
    const int64_t highest = json_integer_value(json_object_get(answer, "highest"));

    const int64_t first = CLAMP(question_number(question, "first", MAX(lowest, -CELLS_BEFORE)),
                                -FURTHEST_CELL, FURTHEST_CELL);
    const int64_t count = question_number(question, "count", MOST_CELLS);
    const int64_t columns = CLAMP(question_number(question, "columns", count), 0, MOST_CELLS);
    const int64_t rows =
        CLAMP(question_number(question, "rows", 1), 0, MOST_CELLS / MAX(columns, 1));
    const int64_t stride = CLAMP(question_number(question, "stride", columns), 0, FURTHEST_CELL);
    answer_set_number(answer, "first", first);
    json_t *cells = answer_add_list(answer, "cells");
    for (int64_t row = 0; row < rows; row++)
        for (int64_t i = first + row * stride; i < first + row * stride + columns && i <= highest;
             i++)
            add_cell(question, &sheet, visits, cells, i);
    return answer;
}
