// The queries about memory as a whole: arrays and cells.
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
        json_object_set_new(entry, key, reply_set_place(json_object(), place));
}

// An expression for the array: its name, or its address if the name means something else here.
static char *expression_for(const ArrayView *view) {
    const MemoryObject *object = &view->object;
    if (view->base)
        return g_strconcat(
            object->is_variable && (!object->type || type_kind(object->type) != DEBUG_ARRAY) ? "&"
                                                                                             : "",
            view->base, NULL);
    g_autofree char *cast = type_text(type_pointer_to(view->element));
    return g_strdup_printf("(%s)0x%" PRIx64, cast, object->address);
}

static void add_array(const Query *query, const GArray *nearby, json_t *list,
                      const Region *region) {
    if (json_array_size(list) == MOST_ARRAYS)
        return;
    g_auto(ArrayView) view =
        array_view_of(query->context, memory_object_of(query->context, region), NULL);
    if (view.object.is_hidden && region->kind != REGION_SHARED)
        return;
    g_autofree char *marks = access_marks(query->stop, nearby, region->address, region->size);
    json_t *entry = list_add_entry(list);
    array_view_describe(&view, entry);
    reply_take_text(entry, "expression", expression_for(&view));
    reply_set_number(entry, "size", (int64_t)region->size);
    reply_set_number(entry, "written", (int64_t)region_written(region));
    reply_set_flag(entry, "variable", view.object.is_variable);
    reply_set_flag(entry, "touched", *marks != '\0');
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

json_t *reply_to_arrays(const Query *query) {
    const Block *block = query->stop->block;
    json_t *reply = json_object();
    json_t *list = reply_add_list(reply, "arrays");
    g_autoptr(GArray) nearby = nearby_accesses(query->stop);
    for (uint32_t i = 0; block && i < block->array_count; i++)
        add_array(query, nearby, list, &block->arrays[i]);

    // A variable has no memory until something asks for it.
    g_array_unref(names_globals(query->context, NULL));
    g_autoptr(GPtrArray) regions = all_regions();
    for (int variables = 1; variables >= 0; variables--)
        for (guint i = 0; i < regions->len; i++)
            if ((((const Region *)regions->pdata[i])->symbol != NULL) == variables)
                add_array(query, nearby, list, regions->pdata[i]);
    return reply;
}

static const DebugType *chosen_element(const Query *query) {
    const char *text = string_in(query->fields, "element");
    const DebugType *element = text && *text ? type_from_text(query->context, text) : NULL;
    if (text && *text && (!element || element->size == 0))
        eval_fail(query->context, INSPECT_ERROR_REFUSED, "`%.60s` is no type that a cell can have.",
                  text);
    return element;
}

// The view of an array or a variable is just that. The view of a pointer is the whole object that
// it points into.
static bool open_view(const Query *query, ArrayView *view, uint64_t *address) {
    EvalContext *context = query->context;
    const DebugType *element = chosen_element(query);
    Value value = query_value(query);
    const bool is_pointer = type_kind(value.type) == DEBUG_POINTER;
    value = is_pointer ? value_load(context, value) : value;
    const DebugType *seen = is_pointer ? debug_type_plain(value.type)->target : value.type;
    *address = is_pointer ? (uint64_t)value.bits : value.address;
    MemoryObject object = memory_object_at(context, *address);
    if (value.problem || object.address == 0 || (!is_pointer && value.home != VALUE_IN_MEMORY)) {
        g_autofree char *text = format_value(context, value, 0);
        eval_fail(context, INSPECT_ERROR_REFUSED, "There is no array to show: `%.60s` is %.100s.",
                  string_in(query->fields, "expression"), text);
    }
    if (context->error) {
        memory_object_clear(&object);
        return false;
    }

    element = element ? element : type_element(seen);
    const bool is_part = type_kind(value.type) == DEBUG_ARRAY &&
                         (*address != object.address || value.type->size != object.size);
    if (is_part) {
        memory_object_clear(&object);
        object = (MemoryObject){
            object.region,    *address,
            value.type->size, expression_as_operand(string_in(query->fields, "expression")),
            value.type,       .is_variable = true};
    }
    *view = array_view_of(context, object, element);
    if (is_pointer && type_kind(seen) == DEBUG_ARRAY)
        view->width = seen->size / view->element->size;

    // The cells start where the pointer's elements do.
    const uint64_t skew = *address - object.address -
                          (uint64_t)array_view_index(view, *address) * view->element->size;
    if (skew != 0) {
        view->object.address += skew;
        view->object.size -= MIN(skew, view->object.size);
        g_clear_pointer(&view->base, g_free);
    }
    return true;
}

// Returns the lowest index.
static int64_t set_range(const Query *query, const ArrayView *view, const GArray *nearby,
                         json_t *reply) {
    int64_t lowest = 0;
    int64_t highest = (int64_t)array_view_count(view) - 1;
    for (guint i = 0; i < nearby->len; i++) {
        const RecordedAccess *access = g_array_index(nearby, NearbyAccess, i).access;
        FOR_ACTIVE_LANES(lane, access->lanes) {
            if (!view->object.region ||
                eval_region_near(query->context, access->addresses[lane]) != view->object.region)
                continue;
            const int64_t index = array_view_index(view, access->addresses[lane]);
            if (lane == query->context->lane)
                reply_set_number(reply, "focus", index);
            if (lanes_have(access->out_of_bounds, lane)) {
                lowest = MIN(lowest, index);
                highest = MAX(highest,
                              array_view_index(view, access->addresses[lane] + access->size - 1));
            }
        }
    }
    reply_set_number(reply, "lowest", lowest);
    reply_set_number(reply, "highest", highest);
    return lowest;
}

static ValueProblem problem_in(const EvalContext *context, const ArrayView *view, int64_t index,
                               Value cell) {
    if (index < 0 || (uint64_t)index >= array_view_count(view))
        return VALUE_OUT_OF_BOUNDS;
    const uint64_t size = MIN(cell.type->size, MOST_CELLS);
    g_autofree uint8_t *bytes = g_malloc(size);
    return eval_read_memory(context, cell.address, bytes, size);
}

static void add_cell(const Query *query, const ArrayView *view, const GArray *nearby, json_t *cells,
                     int64_t index) {
    const uint64_t size = view->element->size;
    const Value cell =
        value_in_memory(view->element, view->object.address + (uint64_t)index * size);
    const ValueProblem problem = problem_in(query->context, view, index, cell);
    g_autofree char *touched = access_marks(query->stop, nearby, cell.address, size);
    json_t *entry = list_add_entry(cells);
    reply_set_number(entry, "index", index);
    reply_take_text(entry, "text",
                    problem ? g_strdup(problem == VALUE_OUT_OF_BOUNDS ? "!" : "?")
                            : format_cell(query->context, cell, query->letter));
    reply_take_text(entry, "expression", array_view_cell_name(view, index));
    const char *state = problem == VALUE_OUT_OF_BOUNDS ? "o" : "u";
    if (problem || *touched)
        reply_take_text(entry, "marks", g_strconcat(touched, problem ? state : "", NULL));
}

json_t *reply_to_cells(const Query *query) {
    g_auto(ArrayView) view = {0};
    uint64_t address = 0;
    if (!open_view(query, &view, &address))
        return NULL;
    json_t *reply = json_object();
    g_autoptr(GArray) nearby = nearby_accesses(query->stop);
    array_view_describe(&view, reply);
    reply_set_number(reply, "origin", array_view_index(&view, address));
    const int64_t lowest = set_range(query, &view, nearby, reply);
    const int64_t highest = integer_in(reply, "highest");

    const int64_t first = CLAMP(query_number(query, "first", MAX(lowest, -CELLS_BEFORE)),
                                -FURTHEST_CELL, FURTHEST_CELL);
    const int64_t count = query_number(query, "count", MOST_CELLS);
    const int64_t columns = CLAMP(query_number(query, "columns", count), 0, MOST_CELLS);
    const int64_t rows = CLAMP(query_number(query, "rows", 1), 0, MOST_CELLS / MAX(columns, 1));
    const int64_t stride = CLAMP(query_number(query, "stride", columns), 0, FURTHEST_CELL);
    reply_set_number(reply, "first", first);
    json_t *cells = reply_add_list(reply, "cells");
    for (int64_t row = 0; row < rows; row++)
        for (int64_t i = first + row * stride; i < first + row * stride + columns && i <= highest;
             i++)
            add_cell(query, &view, nearby, cells, i);
    return reply;
}
