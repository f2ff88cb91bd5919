#include "ptx/debug_type.h"

#include <string.h>

// Types derive from each other no deeper than this, unless they are damaged.
enum { DEEPEST_TYPE = 64, POINTER_SIZE = 8 };

const DebugType DEBUG_VOID_TYPE = {DEBUG_VOID, .name = "void"};

typedef struct {
    const DwarfTree *tree;
    GPtrArray *types;
    GHashTable *table;
} DebugTypeReader;

static const struct {
    uint32_t tag;
    DebugTypeKind kind;
    const char *name;
} KINDS[] = {
    {DW_TAG_base_type, DEBUG_INTEGER, NULL},
    {DW_TAG_enumeration_type, DEBUG_ENUM, NULL},
    {DW_TAG_pointer_type, DEBUG_POINTER, NULL},
    {DW_TAG_reference_type, DEBUG_REFERENCE, NULL},
    {DW_TAG_rvalue_reference_type, DEBUG_REFERENCE, NULL},
    {DW_TAG_array_type, DEBUG_ARRAY, NULL},
    {DW_TAG_structure_type, DEBUG_STRUCT, NULL},
    {DW_TAG_class_type, DEBUG_STRUCT, NULL},
    {DW_TAG_union_type, DEBUG_STRUCT, NULL},
    {DW_TAG_subroutine_type, DEBUG_FUNCTION, NULL},
    {DW_TAG_typedef, DEBUG_ALIAS, NULL},
    {DW_TAG_const_type, DEBUG_QUALIFIED, "const"},
    {DW_TAG_volatile_type, DEBUG_QUALIFIED, "volatile"},
    {DW_TAG_restrict_type, DEBUG_QUALIFIED, "__restrict__"},
};

void debug_type_free(void *type) {
    g_clear_pointer(&((DebugType *)type)->members, g_array_unref);
    g_free(type);
}

static DebugType *add_type(const DebugTypeReader *reader, DebugType type) {
    DebugType *added = g_memdup2(&type, sizeof type);
    g_ptr_array_add(reader->types, added);
    return added;
}

static uint64_t number_of(const DebugTypeReader *reader, const DwarfEntry *entry,
                          uint16_t attribute) {
    return dwarf_tree_value(reader->tree, entry, attribute).number;
}

const DebugType *debug_type_of(const DwarfTree *tree, GHashTable *table, const DwarfEntry *entry) {
    const DebugType *type = g_hash_table_lookup(table, dwarf_tree_follow(tree, entry, DW_AT_type));
    return type ? type : &DEBUG_VOID_TYPE;
}

static void classify_number(DebugType *type, uint64_t encoding) {
    type->is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
    if (encoding == DW_ATE_boolean)
        type->kind = DEBUG_BOOL;
    if (encoding == DW_ATE_float) {
        type->kind = DEBUG_REAL;
        type->format = type->size == 2 ? PTX_F16 : type->size == 4 ? PTX_F32 : PTX_F64;
    }
    if (type->size == 0 || type->size > 16)
        *type = DEBUG_VOID_TYPE;
}

static void classify_struct(DebugType *type) {
    // As a base, a class lacks the padding at its end, and has a name such as "__SO__5Shape".
    if (type->name && g_str_has_prefix(type->name, "__SO__")) {
        type->name += strlen("__SO__");
        type->name += strspn(type->name, "0123456789");
    }
    const bool is_half = g_strcmp0(type->name, "__half") == 0;
    if (type->size == 2 && (is_half || g_strcmp0(type->name, "__nv_bfloat16") == 0)) {
        type->kind = DEBUG_REAL;
        type->format = is_half ? PTX_F16 : PTX_BF16;
    }
}

static void declare(const DebugTypeReader *reader, const DwarfEntry *entry) {
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        if (KINDS[i].tag != entry->tag)
            continue;
        const char *name = dwarf_tree_value(reader->tree, entry, DW_AT_name).text;
        DebugType type = {KINDS[i].kind, KINDS[i].name ? KINDS[i].name : name,
                          number_of(reader, entry, DW_AT_byte_size),
                          .is_union = entry->tag == DW_TAG_union_type};
        if (type.kind == DEBUG_INTEGER || type.kind == DEBUG_ENUM)
            classify_number(&type, number_of(reader, entry, DW_AT_encoding));
        else if (type.kind == DEBUG_STRUCT)
            classify_struct(&type);
        g_hash_table_insert(reader->table, (void *)entry, add_type(reader, type));
    }
}

// DWARF 2 counts a bit-field's offset from the top of its storage.
static void place_bits(const DebugTypeReader *reader, const DwarfEntry *entry,
                       DebugMember *member) {
    const uint64_t count = number_of(reader, entry, DW_AT_bit_size);
    const uint64_t first = 8 * number_of(reader, entry, DW_AT_byte_size) -
                           number_of(reader, entry, DW_AT_bit_offset) - count;
    if (count > 0 && count <= 64) {
        member->offset += first / 8;
        member->first_bit = first % 8;
        member->bit_count = (uint8_t)count;
    }
}

// nvcc lowers a class to a C struct, in which a base is a member with a name of its own kind.
static DebugMember read_member(const DebugTypeReader *reader, const DwarfEntry *entry) {
    DebugMember member = {dwarf_tree_value(reader->tree, entry, DW_AT_name).text,
                          .type = debug_type_of(reader->tree, reader->table, entry)};
    g_autoptr(GArray) places = dwarf_tree_locations(
        reader->tree, entry,
        entry->tag == DW_TAG_enumerator ? DW_AT_const_value : DW_AT_data_member_location);
    member.offset = places->len > 0 ? g_array_index(places, DwarfLocation, 0).number : 0;
    place_bits(reader, entry, &member);
    member.is_base = entry->tag == DW_TAG_inheritance ||
                     (member.name && (g_str_has_prefix(member.name, "__b_") ||
                                      g_str_has_prefix(member.name, "__v_")));
    member.name = member.is_base ? NULL : member.name;
    return member;
}

static void read_members(const DebugTypeReader *reader, const DwarfEntry *entry, DebugType *type) {
    type->members = g_array_new(FALSE, FALSE, sizeof(DebugMember));
    FOR_DWARF_CHILDREN(child, entry) {
        const bool is_static = number_of(reader, child, DW_AT_declaration) != 0;
        if (is_static || (child->tag != DW_TAG_member && child->tag != DW_TAG_inheritance &&
                          child->tag != DW_TAG_enumerator && child->tag != DW_TAG_formal_parameter))
            continue;
        const DebugMember member = read_member(reader, child);
        if (g_strcmp0(member.name, "__vptr") != 0)
            g_array_append_val(type->members, member);
        type->is_signed |= type->kind == DEBUG_ENUM && (int64_t)member.offset < 0;
    }
}

// An array with several dimensions is one entry, and becomes an array of arrays.
static void read_dimensions(const DebugTypeReader *reader, const DwarfEntry *entry,
                            DebugType *array) {
    FOR_DWARF_CHILDREN(child, entry) {
        if (child != entry + 1) {
            DebugType *row = add_type(reader, (DebugType){DEBUG_ARRAY, .target = array->target});
            array->target = row;
            array = row;
        }
        const DwarfValue bound = dwarf_tree_value(reader->tree, child, DW_AT_upper_bound);
        array->count = bound.attribute ? bound.number + 1 : number_of(reader, child, DW_AT_count);
    }
}

static void define(const DebugTypeReader *reader, const DwarfEntry *entry, DebugType *type) {
    if (type->kind >= DEBUG_POINTER && type->kind != DEBUG_STRUCT)
        type->target = debug_type_of(reader->tree, reader->table, entry);
    if (type->kind == DEBUG_ARRAY)
        read_dimensions(reader, entry, type);
    if (type->kind == DEBUG_STRUCT || type->kind == DEBUG_ENUM || type->kind == DEBUG_FUNCTION)
        read_members(reader, entry, type);
}

static bool is_cyclic(const DebugType *type) {
    for (int depth = 0; type && depth < DEEPEST_TYPE; depth++)
        type = type->target;
    return type != NULL;
}

static uint64_t measure(const DebugType *type) {
    if (type->kind == DEBUG_POINTER || type->kind == DEBUG_REFERENCE)
        return POINTER_SIZE;
    if (type->kind == DEBUG_ARRAY)
        return type->count * measure(type->target);
    return type->kind >= DEBUG_ALIAS ? measure(type->target) : type->size;
}

GHashTable *debug_types_read(const DwarfTree *tree, GPtrArray *types) {
    const DebugTypeReader reader = {tree, types, g_hash_table_new(NULL, NULL)};
    const DwarfEntry *root = dwarf_tree_root(tree);
    for (uint32_t i = 0; root && i <= root->descendants; i++)
        declare(&reader, root + i);
    for (uint32_t i = 0; root && i <= root->descendants; i++) {
        DebugType *type = g_hash_table_lookup(reader.table, root + i);
        if (type)
            define(&reader, root + i, type);
    }
    for (guint i = 0; i < types->len; i++) {
        DebugType *type = types->pdata[i];
        if (is_cyclic(type))
            type->target = &DEBUG_VOID_TYPE;
        type->size = measure(type);
    }
    return reader.table;
}
