#include "debugger/expr/pointer.h"

#include <inttypes.h>
#include <string.h>

#include "debugger/frames/types.h"

// Where Linux on x86-64 puts a process's memory.
static const uint64_t LOWEST_HOST_ADDRESS = UINT64_C(1) << 22;
static const uint64_t HOST_ADDRESSES_END = UINT64_C(1) << 47;

static void append_noun(GString *text, const DebugType *type, uint64_t count) {
    g_autofree char *name = type_bare_text(type);
    const char *noun = type->size == 0                    ? "byte"
                       : type_kind(type) == DEBUG_POINTER ? "pointer"
                       : type_kind(type) == DEBUG_ARRAY   ? "row"
                                                          : name;
    if (count != 1 && g_str_has_suffix(noun, "half"))
        g_string_append(text, "halves");
    else
        g_string_append_printf(
            text, "%s%s", noun,
            count == 1 || g_str_has_suffix(noun, "s") || g_str_has_suffix(noun, "_t") ? "" : "s");
}

static bool is_same_type(const DebugType *a, const DebugType *b) {
    a = debug_type_plain(a);
    b = debug_type_plain(b);
    if (a->kind == DEBUG_STRUCT && b->kind == DEBUG_STRUCT)
        return g_strcmp0(a->name, b->name) == 0;
    if (a->kind != b->kind || a->size != b->size || a->is_signed != b->is_signed ||
        a->format != b->format)
        return false;
    if (a->target && b->target)
        return is_same_type(a->target, b->target);
    return type_is_number(a) || g_strcmp0(a->name, b->name) == 0;
}

static bool is_made_of(const MemoryObject *object, const DebugType *element) {
    return object->type && is_same_type(type_element(object->type), element);
}

// Appends "[1][0]" for a byte offset. If that is out of bounds, only the first index is.
static void append_indices(GString *text, const DebugType *array, int64_t offset) {
    for (; type_kind(array) == DEBUG_ARRAY; array = debug_type_plain(array)->target) {
        const uint64_t stride = debug_type_plain(array)->target->size;
        const int64_t index = index_at(offset, stride);
        g_string_append_printf(text, "[%" PRId64 "]", index);
        offset -= index * (int64_t)stride;
    }
}

char *pointer_element(const MemoryObject *object, const char *base, const DebugType *element,
                      int64_t index) {
    const bool is_array = object->type && type_kind(object->type) == DEBUG_ARRAY;
    if (base && is_made_of(object, element) && (is_array || index == 0)) {
        GString *text = g_string_new(base);
        append_indices(text, object->type, index * (int64_t)element->size);
        return g_string_free(text, FALSE);
    }
    g_autofree char *cast = type_text(type_pointer_to(element));
    if (!base)
        return g_strdup_printf("((%s)0x%" PRIx64 ")[%" PRId64 "]", cast, object->address, index);
    return g_strdup_printf("((%s)%s%s)[%" PRId64 "]", cast,
                           object->is_variable && !is_array ? "&" : "", base, index);
}

static char *describe_unknown(uint64_t address) {
    const Function *function = function_at(address);
    if (function) {
        g_autofree char *name = source_name(function->ptx->name);
        return g_strdup_printf("&%s", name);
    }
    const char *what = "a host address";
    if (address == 0)
        what = "null";
    else if (address < LOWEST_HOST_ADDRESS)
        what = "just past null";
    else if (address_is_in(LOCAL_WINDOW, address))
        what = "local memory";
    else if (address_is_in(SHARED_WINDOW, address))
        what = "in no shared array";
    else if (address - ARENA_START < ARENA_SIZE)
        what = "in no allocation";
    else if (address >= HOST_ADDRESSES_END)
        what = "not a valid address";
    return g_strdup_printf("0x%" PRIx64 " (%s)", address, what);
}

// The compiler keeps a string literal in a variable of its own.
static char *describe_literal(const Region *region, uint64_t offset) {
    g_autofree char *raw = g_strndup((const char *)region->data + offset, region->size - offset);
    g_autofree char *escaped = g_strescape(raw, NULL);
    return g_strdup_printf("\"%s\"", escaped);
}

static void append_extent(GString *text, const MemoryObject *object, int64_t offset,
                          const DebugType *unit, bool has_rows) {
    if (object->region && !object->region->data) {
        g_string_append(text, " (freed)");
        return;
    }
    g_string_append(text, offset < 0                         ? " (before the start of "
                          : (uint64_t)offset >= object->size ? " (past the end of "
                                                             : " (of ");
    uint64_t count = object->size / MAX(unit->size, 1);
    for (const DebugType *array = has_rows ? debug_type_plain(object->type) : NULL;
         array && type_kind(array->target) == DEBUG_ARRAY;
         array = debug_type_plain(array->target)) {
        g_string_append_printf(text, "%" PRIu64 " x ", array->count);
        count /= MAX(array->count, 1);
    }
    g_string_append_printf(text, "%" PRIu64 " ", count);
    append_noun(text, unit, count);
    g_string_append_c(text, ')');
}

static void append_offset(GString *text, int64_t offset, const DebugType *unit) {
    const uint64_t distance = offset < 0 ? -(uint64_t)offset : (uint64_t)offset;
    const uint64_t size = MAX(unit->size, 1);
    g_string_append_printf(text, " %c %" PRIu64 "%s", offset < 0 ? '-' : '+',
                           distance % size == 0 ? distance / size : distance,
                           distance % size == 0 ? "" : " bytes");
}

// Names the member of a struct that is of the wanted type, if one starts there.
static bool append_path(GString *text, const DebugType *type, uint64_t offset,
                        const DebugType *wanted, int depth) {
    const DebugType *plain = debug_type_plain(type);
    if (offset == 0 && (wanted->size == 0 || is_same_type(type, wanted)))
        return true;
    if (plain->kind == DEBUG_ARRAY && plain->target->size > 0) {
        g_string_append_printf(text, "[%" PRIu64 "]", offset / plain->target->size);
        return append_path(text, plain->target, offset % plain->target->size, wanted, depth);
    }
    for (guint i = 0; plain->kind == DEBUG_STRUCT && depth > 0 && i < plain->members->len; i++) {
        const DebugMember *member = &g_array_index(plain->members, DebugMember, i);
        if (offset - member->offset >= member->type->size)
            continue;
        if (member->name)
            g_string_append_printf(text, ".%s", member->name);
        return append_path(text, member->type, offset - member->offset, wanted, depth - 1);
    }
    return false;
}

char *pointer_text(const EvalContext *context, uint64_t address, const DebugType *target) {
    enum { DEEPEST_MEMBER = 8 };
    g_auto(MemoryObject) object = memory_object_at(context, address);
    if (object.address == 0)
        return describe_unknown(address);
    const int64_t offset = (int64_t)(address - object.address);
    const bool is_inside = (uint64_t)offset < object.size;
    if (is_inside && object.name && g_str_has_prefix(object.name, "$str"))
        return describe_literal(object.region, (uint64_t)offset);

    g_autofree char *name = object.name ? g_strdup(object.name)
                            : object.address == PARAMETER_WINDOW
                                ? g_strdup("the kernel's parameters")
                                : g_strdup_printf("0x%" PRIx64, object.address);
    const bool is_array = object.type && type_kind(object.type) == DEBUG_ARRAY;
    const bool is_element = is_array && is_made_of(&object, target) && target->size > 0;
    const bool is_in_rows = is_element &&
                            type_kind(debug_type_plain(object.type)->target) == DEBUG_ARRAY &&
                            offset % (int64_t)target->size == 0;
    GString *text = g_string_append(g_string_new("&"), name);
    if (is_in_rows) {
        append_indices(text, object.type, offset);
    } else {
        const bool is_live = !object.region || object.region->data;
        if (object.type && is_inside && is_live &&
            (!is_array || (type_kind(type_element(object.type)) == DEBUG_STRUCT && !is_element &&
                           target->size > 0)) &&
            append_path(text, object.type, (uint64_t)offset, target, DEEPEST_MEMBER))
            return g_string_free(text, FALSE);
        g_string_printf(text, "%s%s", object.is_variable && !is_array ? "&" : "", name);
        append_offset(text, offset, target);
    }
    append_extent(text, &object, offset, target, is_in_rows);
    return g_string_free(text, FALSE);
}
