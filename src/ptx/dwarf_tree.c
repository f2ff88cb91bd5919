#include "ptx/dwarf_tree.h"

#include <string.h>

#include "ptx/lexer.h"

enum { ADDRESS_SIZE = 8, UNIT_HEADER_SIZE = 11, DEEPEST_ENTRY = 256 };

// A section's bytes, which have zeros where a symbol stands.
typedef struct {
    GByteArray *bytes;
    GHashTable *symbols; // by offset
} DwarfSection;

typedef struct {
    const DwarfSection *section;
    uint64_t at;
    bool failed;
} DwarfCursor;

struct DwarfTree {
    GStringChunk *strings;
    DwarfSection info;
    DwarfSection lists;
    GArray *entries; // of DwarfEntry, by offset
    GArray *values;  // of DwarfValue
};

static void section_clear(DwarfSection *section) {
    g_byte_array_unref(section->bytes);
    g_hash_table_unref(section->symbols);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DwarfSection, section_clear)

static guint size_of_directive(const PtxLexer *lexer) {
    static const char *const DIRECTIVES[] = {".b8", ".b16", ".b32", ".b64"};
    for (guint i = 0; i < G_N_ELEMENTS(DIRECTIVES); i++)
        if (lexer_at(lexer, DIRECTIVES[i]))
            return 1U << i;
    return 0;
}

// section = {directive item {"," item}};  item = integer | symbol ["+" integer]
static DwarfSection assemble(const PtxModule *module, const char *name, GStringChunk *strings) {
    const DwarfSection section = {g_byte_array_new(), g_hash_table_new(NULL, NULL)};
    const char *text = g_hash_table_lookup(module->sections, name);
    PtxLexer lexer;
    lexer_start(&lexer, text ? text : "", text ? strlen(text) : 0);
    for (guint size = 0; (size = size_of_directive(&lexer)) != 0;) {
        lexer_advance(&lexer);
        do {
            uint64_t value = lexer.kind == TOKEN_INTEGER ? lexer.bits : 0;
            if (lexer.kind != TOKEN_INTEGER)
                g_hash_table_insert(section.symbols, GUINT_TO_POINTER(section.bytes->len),
                                    g_string_chunk_insert_const(strings, lexer.text->str));
            lexer_advance(&lexer);
            if (lexer_accept(&lexer, "+"))
                value = lexer_expect_integer(&lexer, UINT64_MAX);
            g_byte_array_append(section.bytes, (const uint8_t *)&value, size);
        } while (lexer_accept(&lexer, ","));
    }
    lexer_clear(&lexer);
    return section;
}

// Returns the bytes that it passes, or NULL at the end of the section.
static const uint8_t *take(DwarfCursor *cursor, uint64_t size) {
    const GByteArray *bytes = cursor->section->bytes;
    cursor->failed |= cursor->at >= bytes->len || size > bytes->len - cursor->at;
    if (cursor->failed)
        return NULL;
    cursor->at += size;
    return bytes->data + cursor->at - size;
}

static uint64_t take_number(DwarfCursor *cursor, size_t size) {
    const uint8_t *bytes = take(cursor, size);
    uint64_t number = 0;
    if (bytes)
        memcpy(&number, bytes, size);
    return number;
}

static uint64_t take_any_leb128(DwarfCursor *cursor, bool is_signed) {
    uint64_t number = 0;
    uint64_t shift = 0;
    uint64_t byte = 0x80;
    for (; byte & 0x80; shift += 7) {
        byte = take_number(cursor, 1);
        number |= shift < 64 ? (byte & 0x7f) << shift : 0;
    }
    return is_signed && (byte & 0x40) && shift < 64 ? number | UINT64_MAX << shift : number;
}

static uint64_t take_leb128(DwarfCursor *cursor) {
    return take_any_leb128(cursor, false);
}

static DwarfValue take_address(DwarfCursor *cursor) {
    const char *symbol =
        g_hash_table_lookup(cursor->section->symbols, GUINT_TO_POINTER(cursor->at));
    return (DwarfValue){.number = take_number(cursor, ADDRESS_SIZE), .text = symbol};
}

static DwarfValue take_block(DwarfCursor *cursor, uint64_t size) {
    const DwarfValue block = {.is_block = true, .start = (uint32_t)cursor->at, .number = size};
    take(cursor, size);
    return block;
}

static DwarfValue take_string(DwarfCursor *cursor, GStringChunk *strings) {
    const char *string = (const char *)take(cursor, 0);
    while (take_number(cursor, 1) != 0)
        continue;
    return (DwarfValue){.text =
                            cursor->failed ? NULL : g_string_chunk_insert_const(strings, string)};
}

// A module has one unit, so every kind of reference is an offset in the section.
static DwarfValue take_value(DwarfCursor *cursor, uint64_t form, GStringChunk *strings) {
    switch (form) {
    case DW_FORM_data1:
    case DW_FORM_flag:
        return (DwarfValue){.number = take_number(cursor, 1)};
    case DW_FORM_data2:
        return (DwarfValue){.number = take_number(cursor, 2)};
    case DW_FORM_data4:
    case DW_FORM_ref4:
    case DW_FORM_strp:
        return (DwarfValue){.number = take_number(cursor, 4)};
    case DW_FORM_data8:
    case DW_FORM_addr:
    case DW_FORM_ref_addr:
        return take_address(cursor);
    case DW_FORM_udata:
    case DW_FORM_sdata:
        return (DwarfValue){.number = take_any_leb128(cursor, form == DW_FORM_sdata)};
    case DW_FORM_string:
        return take_string(cursor, strings);
    case DW_FORM_block1:
        return take_block(cursor, take_number(cursor, 1));
    case DW_FORM_block2:
        return take_block(cursor, take_number(cursor, 2));
    case DW_FORM_block4:
        return take_block(cursor, take_number(cursor, 4));
    case DW_FORM_block:
        return take_block(cursor, take_leb128(cursor));
    default:
        cursor->failed = true;
        return (DwarfValue){0};
    }
}

// Returns where each abbreviation's tag lies, by its code.
static GHashTable *index_abbreviations(const DwarfSection *section) {
    GHashTable *starts = g_hash_table_new(NULL, NULL);
    DwarfCursor cursor = {.section = section};
    for (uint64_t code = 0; (code = take_leb128(&cursor)) != 0;) {
        g_hash_table_insert(starts, GSIZE_TO_POINTER(code), GSIZE_TO_POINTER(cursor.at));
        take_leb128(&cursor);
        take(&cursor, 1);
        while (take_leb128(&cursor) != 0)
            take_leb128(&cursor);
        take_leb128(&cursor);
    }
    return starts;
}

// Returns whether it has children.
static bool read_entry(DwarfTree *tree, DwarfEntry *entry, DwarfCursor *cursor,
                       DwarfCursor abbreviation) {
    entry->tag = (uint32_t)take_leb128(&abbreviation);
    entry->first_value = tree->values->len;
    const bool has_children = take_number(&abbreviation, 1) != 0;
    for (uint64_t attribute = 0;
         !cursor->failed && (attribute = take_leb128(&abbreviation)) != 0;) {
        DwarfValue value = take_value(cursor, take_leb128(&abbreviation), tree->strings);
        value.attribute = (uint16_t)attribute;
        g_array_append_val(tree->values, value);
        entry->value_count++;
    }
    return has_children;
}

// Reads a list of siblings, and their descendants.
static void read_entries(DwarfTree *tree, DwarfCursor *cursor, const DwarfSection *abbreviations,
                         GHashTable *starts, uint32_t depth) {
    while (!cursor->failed) {
        DwarfEntry entry = {.offset = (uint32_t)cursor->at};
        const uint64_t code = take_leb128(cursor);
        if (code == 0)
            return;
        const uint64_t start =
            GPOINTER_TO_SIZE(g_hash_table_lookup(starts, GSIZE_TO_POINTER(code)));
        cursor->failed |= start == 0 || depth == DEEPEST_ENTRY;
        const bool has_children =
            read_entry(tree, &entry, cursor, (DwarfCursor){abbreviations, .at = start});
        if (cursor->failed)
            return;
        const guint index = tree->entries->len;
        g_array_append_val(tree->entries, entry);
        if (has_children)
            read_entries(tree, cursor, abbreviations, starts, depth + 1);
        g_array_index(tree->entries, DwarfEntry, index).descendants =
            tree->entries->len - index - 1;
    }
}

DwarfTree *dwarf_tree_read(const PtxModule *module, GStringChunk *strings) {
    DwarfTree *tree = g_new(DwarfTree, 1);
    *tree = (DwarfTree){
        strings,
        assemble(module, ".debug_info", strings),
        assemble(module, ".debug_loc", strings),
        g_array_new(FALSE, FALSE, sizeof(DwarfEntry)),
        g_array_new(FALSE, FALSE, sizeof(DwarfValue)),
    };
    g_auto(DwarfSection) abbreviations = assemble(module, ".debug_abbrev", strings);
    g_autoptr(GHashTable) starts = index_abbreviations(&abbreviations);
    read_entries(tree, &(DwarfCursor){&tree->info, .at = UNIT_HEADER_SIZE}, &abbreviations, starts,
                 0);
    return tree;
}

void dwarf_tree_free(DwarfTree *tree) {
    section_clear(&tree->info);
    section_clear(&tree->lists);
    g_array_unref(tree->entries);
    g_array_unref(tree->values);
    g_free(tree);
}

const DwarfEntry *dwarf_tree_root(const DwarfTree *tree) {
    return tree->entries->len > 0 ? &g_array_index(tree->entries, DwarfEntry, 0) : NULL;
}

static int by_offset(const void *left, const void *right) {
    const DwarfEntry *a = left;
    const DwarfEntry *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static const DwarfEntry *entry_of(const DwarfTree *tree, DwarfValue reference) {
    const DwarfEntry key = {.offset = (uint32_t)reference.number};
    guint index = 0;
    return reference.attribute && g_array_binary_search(tree->entries, &key, by_offset, &index)
               ? &g_array_index(tree->entries, DwarfEntry, index)
               : NULL;
}

static DwarfValue own_value(const DwarfTree *tree, const DwarfEntry *entry, uint16_t attribute) {
    for (uint32_t i = 0; entry && i < entry->value_count; i++) {
        const DwarfValue value = g_array_index(tree->values, DwarfValue, entry->first_value + i);
        if (value.attribute == attribute)
            return value;
    }
    return (DwarfValue){0};
}

DwarfValue dwarf_tree_value(const DwarfTree *tree, const DwarfEntry *entry, uint16_t attribute) {
    const DwarfValue own = own_value(tree, entry, attribute);
    if (own.attribute)
        return own;
    return own_value(tree, entry_of(tree, own_value(tree, entry, DW_AT_abstract_origin)),
                     attribute);
}

const DwarfEntry *dwarf_tree_follow(const DwarfTree *tree, const DwarfEntry *entry,
                                    uint16_t attribute) {
    return entry_of(tree, dwarf_tree_value(tree, entry, attribute));
}

// A register's number is its name, with the first character in the highest byte.
static const char *register_name(GStringChunk *strings, uint64_t number) {
    char name[sizeof number + 1] = {0};
    char *first = name + sizeof number;
    for (; number != 0; number >>= 8)
        *--first = (char)number;
    return g_string_chunk_insert_const(strings, first);
}

// location = DW_OP_regx register | [DW_OP_addr symbol] [DW_OP_plus_uconst offset]
//          | (DW_OP_constu | DW_OP_consts) number [DW_OP_stack_value]
static DwarfLocation read_location(const DwarfTree *tree, const DwarfSection *section,
                                   DwarfValue block) {
    DwarfCursor cursor = {section, .at = block.start};
    const uint64_t end = block.start + block.number;
    DwarfLocation location = {0};
    while (cursor.at < end && !cursor.failed) {
        const uint64_t operation = take_number(&cursor, 1);
        const bool is_first = location.kind == DWARF_NOWHERE;
        if (is_first && operation == DW_OP_regx) {
            location.kind = DWARF_IN_REGISTER;
            location.name = register_name(tree->strings, take_leb128(&cursor));
        } else if (is_first && operation == DW_OP_addr) {
            const DwarfValue address = take_address(&cursor);
            location = (DwarfLocation){DWARF_IN_SYMBOL, address.text, .number = address.number};
        } else if (is_first && (operation == DW_OP_constu || operation == DW_OP_consts)) {
            location.kind = DWARF_CONSTANT;
            location.number = take_any_leb128(&cursor, operation == DW_OP_consts);
        } else if (operation == DW_OP_plus_uconst &&
                   (is_first || location.kind == DWARF_IN_SYMBOL)) {
            location.kind = DWARF_IN_SYMBOL;
            location.number += take_leb128(&cursor);
        } else {
            cursor.failed = operation != DW_OP_stack_value;
        }
    }
    return cursor.failed ? (DwarfLocation){0} : location;
}

// list = {label label size location} 0 0
static void read_list(const DwarfTree *tree, uint64_t offset, GArray *locations) {
    DwarfCursor cursor = {&tree->lists, .at = offset};
    for (const char *from = NULL; (from = take_address(&cursor).text) != NULL;) {
        take_address(&cursor);
        const DwarfValue block = take_block(&cursor, take_number(&cursor, 2));
        if (cursor.failed)
            return;
        DwarfLocation location = read_location(tree, &tree->lists, block);
        location.from = from;
        g_array_append_val(locations, location);
    }
}

// A floating-point constant is a block of its bytes.
static DwarfLocation read_constant(const DwarfTree *tree, DwarfValue value) {
    if (value.is_block && value.number > sizeof value.number)
        return (DwarfLocation){0};
    DwarfCursor cursor = {&tree->info, .at = value.start};
    return (DwarfLocation){DWARF_CONSTANT, .number = value.is_block
                                                         ? take_number(&cursor, value.number)
                                                         : value.number};
}

GArray *dwarf_tree_locations(const DwarfTree *tree, const DwarfEntry *entry, uint16_t attribute) {
    GArray *locations = g_array_new(FALSE, FALSE, sizeof(DwarfLocation));
    const DwarfValue value = dwarf_tree_value(tree, entry, attribute);
    if (value.attribute == DW_AT_location && !value.is_block) {
        read_list(tree, value.number, locations);
    } else if (value.attribute) {
        DwarfLocation only = {DWARF_IN_SYMBOL, .number = value.number};
        if (attribute == DW_AT_const_value)
            only = read_constant(tree, value);
        else if (value.is_block)
            only = read_location(tree, &tree->info, value);
        g_array_append_val(locations, only);
    }
    return locations;
}
