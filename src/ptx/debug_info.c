#include "ptx/debug_info.h"

#include <string.h>

typedef struct {
    DebugInfo *info;
    const DwarfTree *tree;
    GHashTable *types;
    GHashTable *owners;    // a label's name, to its PtxFunction
    GHashTable *positions; // and to its position

    const PtxFunction *function; // the one that is being read
} DebugInfoReader;

static void variable_free(void *data) {
    DebugVariable *variable = data;
    g_array_unref(variable->bindings);
    g_free(variable);
}

static void scope_free(void *data) {
    DebugScope *scope = data;
    g_ptr_array_unref(scope->variables);
    g_ptr_array_unref(scope->scopes);
    g_free(scope);
}

static void index_labels(const DebugInfoReader *reader, const PtxFunction *function) {
    for (guint i = 0; i < function->labels->len; i++) {
        void *name = function->label_names->pdata[i];
        g_hash_table_insert(reader->owners, name, (void *)function);
        g_hash_table_insert(reader->positions, name,
                            GUINT_TO_POINTER(g_array_index(function->labels, uint32_t, i)));
    }
}

// A label that is not the function's is past its end.
static uint32_t position_of(const DebugInfoReader *reader, const char *label) {
    return label && g_hash_table_lookup(reader->owners, label) == reader->function
               ? GPOINTER_TO_UINT(g_hash_table_lookup(reader->positions, label))
               : reader->function->instructions->len;
}

static bool find_register(const PtxFunction *function, const char *name, uint64_t *index) {
    for (guint i = 0; i < function->register_names->len; i++) {
        const PtxRegisterName known = g_array_index(function->register_names, PtxRegisterName, i);
        uint64_t number = 0;
        if (known.count == 0 ? g_str_equal(name, known.name)
                             : g_str_has_prefix(name, known.name) &&
                                   g_ascii_string_to_unsigned(name + strlen(known.name), 10, 0,
                                                              known.count - 1, &number, NULL)) {
            *index = known.first + number;
            return true;
        }
    }
    return false;
}

static void place_variable(const DebugInfoReader *reader, DebugVariable *variable,
                           DwarfLocation location) {
    if (location.kind == DWARF_IN_SYMBOL && location.name && !location.from) {
        GHashTable *in_symbol = reader->info->in_symbol;
        variable->symbol = location.name;
        variable->offset = location.number;
        if (!g_hash_table_contains(in_symbol, location.name))
            g_hash_table_insert(in_symbol, (void *)location.name, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(in_symbol, location.name), variable);
        return;
    }
    if (location.from && !reader->function)
        return;
    DebugBinding binding = {location.from ? position_of(reader, location.from) : DEBUG_UNPLACED,
                            location.kind, location.number};
    if (location.kind != DWARF_CONSTANT &&
        !(location.kind == DWARF_IN_REGISTER && reader->function &&
          find_register(reader->function, location.name, &binding.number)))
        binding.kind = DWARF_NOWHERE;
    g_array_append_val(variable->bindings, binding);
}

DebugVariable *debug_info_add_variable(const DebugInfo *info, DebugVariable variable) {
    variable.bindings = g_array_new(FALSE, FALSE, sizeof(DebugBinding));
    DebugVariable *added = g_memdup2(&variable, sizeof variable);
    g_ptr_array_add(info->variables, added);
    if (variable.scope)
        g_ptr_array_add(variable.scope->variables, added);
    return added;
}

static void read_variable(const DebugInfoReader *reader, const DwarfEntry *entry,
                          const DebugScope *scope) {
    const DwarfTree *tree = reader->tree;
    const char *name = dwarf_tree_value(tree, entry, DW_AT_name).text;
    if (!name)
        return;
    const DebugType *type = debug_type_of(tree, reader->types, entry);
    const DebugVariable declared = {
        .name = name,
        .type = type,
        .size = type->size,
        .file = (uint32_t)dwarf_tree_value(tree, entry, DW_AT_decl_file).number,
        .line = (uint32_t)dwarf_tree_value(tree, entry, DW_AT_decl_line).number,
        .is_parameter = entry->tag == DW_TAG_formal_parameter,
        .scope = scope,
    };
    DebugVariable *variable = debug_info_add_variable(reader->info, declared);

    const bool is_constant = dwarf_tree_value(tree, entry, DW_AT_const_value).attribute != 0;
    g_autoptr(GArray) locations =
        dwarf_tree_locations(tree, entry, is_constant ? DW_AT_const_value : DW_AT_location);
    for (guint i = 0; i < locations->len; i++)
        place_variable(reader, variable, g_array_index(locations, DwarfLocation, i));
}

static DebugScope *read_scope(const DebugInfoReader *reader, const DwarfEntry *entry,
                              const DebugScope *parent) {
    const DwarfTree *tree = reader->tree;
    const char *name = dwarf_tree_value(tree, entry, DW_AT_name).text;
    DebugScope *scope = g_new(DebugScope, 1);
    *scope = (DebugScope){
        .function = entry->tag == DW_TAG_lexical_block ? NULL
                    : name                             ? name
                                                       : "??",
        .result = debug_type_of(tree, reader->types, entry),
        .parent = parent,
        .start = position_of(reader, dwarf_tree_value(tree, entry, DW_AT_low_pc).text),
        .end = position_of(reader, dwarf_tree_value(tree, entry, DW_AT_high_pc).text),
        .call_file = (uint32_t)dwarf_tree_value(tree, entry, DW_AT_call_file).number,
        .call_line = (uint32_t)dwarf_tree_value(tree, entry, DW_AT_call_line).number,
        .variables = g_ptr_array_new(),
        .scopes = g_ptr_array_new_with_free_func(scope_free),
    };
    FOR_DWARF_CHILDREN(child, entry) {
        if (child->tag == DW_TAG_variable || child->tag == DW_TAG_formal_parameter)
            read_variable(reader, child, scope);
        else if (child->tag == DW_TAG_lexical_block || child->tag == DW_TAG_inlined_subroutine)
            g_ptr_array_add(scope->scopes, read_scope(reader, child, scope));
    }
    return scope;
}

static void read_file_level(DebugInfoReader *reader, const DwarfEntry *parent) {
    FOR_DWARF_CHILDREN(entry, parent) {
        const char *start = dwarf_tree_value(reader->tree, entry, DW_AT_low_pc).text;
        reader->function = start ? g_hash_table_lookup(reader->owners, start) : NULL;
        if (entry->tag == DW_TAG_variable)
            read_variable(reader, entry, NULL);
        else if (entry->tag == DW_TAG_subprogram && reader->function &&
                 !g_hash_table_contains(reader->info->functions, reader->function))
            g_hash_table_insert(reader->info->functions, (void *)reader->function,
                                read_scope(reader, entry, NULL));
        else
            read_file_level(reader, entry);
    }
}

static DebugInfo *read_debug_info(const PtxModule *module) {
    DebugInfo *info = g_new(DebugInfo, 1);
    *info = (DebugInfo){
        g_string_chunk_new(4096),
        g_ptr_array_new_with_free_func(debug_type_free),
        g_ptr_array_new_with_free_func(variable_free),
        g_hash_table_new_full(NULL, NULL, NULL, scope_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
    };
    g_autoptr(DwarfTree) tree = dwarf_tree_read(module, info->strings);
    if (!dwarf_tree_root(tree))
        return info;
    g_autoptr(GHashTable) types = debug_types_read(tree, info->types);
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
    DebugInfoReader reader = {info, tree, types, owners, .positions = positions};
    for (guint i = 0; i < module->functions->len; i++)
        index_labels(&reader, module->functions->pdata[i]);
    read_file_level(&reader, dwarf_tree_root(tree));
    return info;
}

const DebugInfo *debug_info_of(PtxModule *module) {
    if (g_once_init_enter(&module->debug_info))
        g_once_init_leave(&module->debug_info, read_debug_info(module));
    return module->debug_info;
}

void debug_info_free(DebugInfo *info) {
    g_hash_table_unref(info->in_symbol);
    g_hash_table_unref(info->functions);
    g_ptr_array_unref(info->variables);
    g_ptr_array_unref(info->types);
    g_string_chunk_free(info->strings);
    g_free(info);
}

const DebugVariable *debug_info_variable_at(const DebugInfo *info, const char *symbol,
                                            uint64_t offset) {
    const GPtrArray *variables = g_hash_table_lookup(info->in_symbol, symbol);
    const DebugVariable *largest = NULL;
    for (guint i = 0; variables && i < variables->len; i++) {
        const DebugVariable *variable = variables->pdata[i];
        if (variable->offset == offset && (!largest || variable->size > largest->size))
            largest = variable;
    }
    return largest;
}

// A scope that is in pieces is given as one range, so the narrowest of several is the right one.
static const DebugScope *child_at(const DebugScope *scope, uint32_t position) {
    const DebugScope *found = NULL;
    for (guint i = 0; i < scope->scopes->len; i++) {
        const DebugScope *child = scope->scopes->pdata[i];
        if (child->start <= position && position < child->end &&
            (!found || child->end - child->start < found->end - found->start))
            found = child;
    }
    return found;
}

const DebugScope *debug_info_scope_at(const DebugInfo *info, const PtxFunction *function,
                                      uint32_t position) {
    const DebugScope *scope = g_hash_table_lookup(info->functions, function);
    for (const DebugScope *child = scope; child; child = child_at(scope, position))
        scope = child;
    return scope;
}
