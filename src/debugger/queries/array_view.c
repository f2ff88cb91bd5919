#include "debugger/queries/array_view.h"

#include <inttypes.h>

#include "debugger/expr/evaluate.h"

#include "debugger/expr/pointer.h"
#include "debugger/queries/query.h"

// Whether the object's name evaluates to it here. An inner variable may hide the name, or a later
// allocation may have taken it.
static bool name_resolves_to(const EvalContext *context, const MemoryObject *object) {
    g_auto(EvalContext) own = *context;
    own.error = NULL;
    Value value = evaluate_text(&own, object->name);
    if (object->is_variable)
        return value.home == VALUE_IN_MEMORY && value.address == object->address;
    value = value_load(&own, value);
    return type_kind(value.type) == DEBUG_POINTER && value.bits == object->address &&
           (!object->type ||
            debug_type_plain(value.type)->target->size == object->type->target->size);
}

static uint64_t row_size_of(const MemoryObject *object) {
    if (object->region && object->region->pitch > 0)
        return object->region->pitch;
    const DebugType *row = NULL;
    for (const DebugType *type = object->type; type && type_kind(type) == DEBUG_ARRAY;
         type = debug_type_plain(type)->target)
        row = type == object->type ? NULL : type;
    return row ? row->size : 0;
}

ArrayView array_view_of(const EvalContext *context, MemoryObject object, const DebugType *element) {
    if (!element || element->size == 0)
        element = object.type ? type_element(object.type) : &TYPE_BYTE;
    element = element->size > 0 ? element : &TYPE_BYTE;
    return (ArrayView){
        object,
        object.name && name_resolves_to(context, &object) ? g_strdup(object.name) : NULL,
        element,
        row_size_of(&object) / MAX(element->size, 1),
    };
}

void array_view_clear(ArrayView *view) {
    memory_object_clear(&view->object);
    g_clear_pointer(&view->base, g_free);
}

int64_t array_view_index(const ArrayView *view, uint64_t address) {
    return index_at((int64_t)(address - view->object.address), view->element->size);
}

char *array_view_name(const ArrayView *view) {
    return view->object.name ? g_strdup(view->object.name)
                             : g_strdup_printf("0x%" PRIx64, view->object.address);
}

char *array_view_cell_name(const ArrayView *view, int64_t index) {
    return pointer_element(&view->object, view->base, view->element, index);
}

void array_view_describe(const ArrayView *view, json_t *reply) {
    const MemoryObject *object = &view->object;
    reply_take_text(reply, "name", array_view_name(view));
    reply_set_text(reply, "space", memory_object_space(object));
    reply_set_number(reply, "address", (int64_t)object->address);
    reply_take_text(reply, "element", type_bare_text(view->element));
    reply_set_number(reply, "element_size", (int64_t)view->element->size);
    reply_set_number(reply, "count", (int64_t)array_view_count(view));
    if (view->width > 0)
        reply_set_number(reply, "width", (int64_t)view->width);
    reply_set_flag(reply, "freed", object->region && !object->region->data);
}

static void add_nearby(GArray *nearby, const LineAccesses *accesses, uint32_t first,
                       bool are_done) {
    for (uint32_t i = first; accesses && i < MIN(accesses->count, MOST_LINE_ACCESSES); i++)
        g_array_append_vals(nearby, &(NearbyAccess){&accesses->items[i], are_done}, 1);
}

GArray *nearby_accesses(const StopState *stop) {
    GArray *nearby = g_array_new(FALSE, FALSE, sizeof(NearbyAccess));
    if (stop->block) {
        const StoppedWarp *warp = &stop->warps[stop->thread / WARP_SIZE];
        add_nearby(nearby, &warp->before, 0, true);
        add_nearby(nearby, &warp->so_far, 0, true);
        add_nearby(nearby, stop->line, warp->so_far.count, false);
    }
    return nearby;
}

static bool access_overlaps(const RecordedAccess *access, uint64_t address, uint64_t size) {
    FOR_ACTIVE_LANES(lane, access->lanes)
        if (access->addresses[lane] < address + size &&
            address < access->addresses[lane] + access->size)
            return true;
    return false;
}

// The first row that ends after the address is the one to try.
static bool range_overlaps(const MemoryRange *range, uint64_t address, uint64_t size) {
    const uint64_t first_end = range->address + range->width;
    const uint64_t row =
        address < first_end ? 0 : (address - first_end) / MAX(range->pitch, range->width) + 1;
    return row < range->height && range->address + row * range->pitch < address + size;
}

char *access_marks(const StopState *stop, const GArray *nearby, uint64_t address, uint64_t size) {
    static const char LETTERS[] = "rwRW";
    static const unsigned BY_KIND[] = {[ACCESS_READ] = 1, [ACCESS_WRITE] = 2, [ACCESS_ATOMIC] = 3};
    unsigned marks = 0;
    for (guint i = 0; i < nearby->len; i++) {
        const NearbyAccess each = g_array_index(nearby, NearbyAccess, i);
        if (access_overlaps(each.access, address, size))
            marks |= BY_KIND[each.access->kind] << (each.is_done ? 0 : 2);
    }
    for (size_t i = 0; i < stop->range_count; i++)
        if (stop->ranges[i].width > 0 && range_overlaps(&stop->ranges[i], address, size))
            marks |= BY_KIND[stop->ranges[i].kind];

    GString *letters = g_string_new(NULL);
    FOR_ACTIVE_LANES(bit, marks)
        g_string_append_c(letters, LETTERS[bit]);
    return g_string_free(letters, FALSE);
}
