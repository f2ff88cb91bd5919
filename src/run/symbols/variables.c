#include "run/symbols/variables.h"

#include <dwarf.h>
#include <inttypes.h>
#include <string.h>

#include "run/build/source.h"

// Between a frame's saved frame pointer and its canonical address lies the return address.
enum { CANONICAL_OFFSET = 16 };

// Without typedefs and qualifiers.
static bool type_of(Dwarf_Die *entry, Dwarf_Die *type) {
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), type) &&
           dwarf_peel_type(type, type) == 0;
}

static uint64_t size_of(Dwarf_Die *type) {
    Dwarf_Word size = 0;
    return dwarf_aggregate_size(type, &size) == 0 ? size : 0;
}

static bool number_of(Dwarf_Die *entry, unsigned name, Dwarf_Word *number) {
    Dwarf_Attribute attribute;
    return dwarf_formudata(dwarf_attr(entry, name, &attribute), number) == 0;
}

// NULL unless the expression is a single operation.
static const Dwarf_Op *operation_of(Dwarf_Die *entry, unsigned name, Dwarf_Addr instruction) {
    Dwarf_Attribute attribute;
    Dwarf_Op *operations = NULL;
    size_t count = 0;
    return dwarf_getlocation_addr(dwarf_attr(entry, name, &attribute), instruction, &operations,
                                  &count, 1) == 1 &&
                   count == 1
               ? operations
               : NULL;
}

// A walk from a variable down to the one value at an offset in it.
typedef struct {
    Dwarf_Die type;
    uint64_t offset;
    GString *name;
    uint64_t elements;
} TypeWalk;

// An array with several dimensions is one type, with a child for each.
static bool enter_element(TypeWalk *walk) {
    Dwarf_Die array = walk->type;
    if (!type_of(&array, &walk->type) || size_of(&walk->type) == 0)
        return false;
    const uint64_t size = size_of(&walk->type);
    uint64_t index = walk->offset / size;
    uint64_t stride = size_of(&array) / size;
    walk->elements = stride - index;
    walk->offset %= size;
    Dwarf_Die dimension;
    for (int end = dwarf_child(&array, &dimension); !end;
         end = dwarf_siblingof(&dimension, &dimension)) {
        Dwarf_Word count = 0;
        if (!number_of(&dimension, DW_AT_count, &count) &&
            number_of(&dimension, DW_AT_upper_bound, &count))
            count++;
        if (count == 0 || (stride /= count) == 0)
            return false;
        g_string_append_printf(walk->name, "[%" PRIu64 "]", index / stride);
        index %= stride;
    }
    return true;
}

// The members of a library's types, such as std::array's, start with an underscore.
static bool enter_member(TypeWalk *walk) {
    Dwarf_Die member;
    for (int end = dwarf_child(&walk->type, &member); !end;
         end = dwarf_siblingof(&member, &member)) {
        Dwarf_Word start = 0;
        Dwarf_Die type;
        if (!number_of(&member, DW_AT_data_member_location, &start) || !type_of(&member, &type) ||
            walk->offset - start >= size_of(&type))
            continue;
        const char *name = dwarf_diename(&member);
        if (name && !g_str_has_prefix(name, "_M_") && !g_str_has_prefix(name, "__"))
            g_string_append_printf(walk->name, ".%s", name);
        *walk = (TypeWalk){type, walk->offset - start, walk->name, .elements = 0};
        return true;
    }
    return false;
}

static bool descend(TypeWalk *walk) {
    for (bool entered = true; entered;) {
        const int tag = dwarf_tag(&walk->type);
        if (tag == DW_TAG_array_type)
            entered = enter_element(walk);
        else if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type)
            entered = enter_member(walk);
        else
            return walk->offset == 0 && tag != DW_TAG_union_type;
    }
    return false;
}

static WireValueClass class_of(Dwarf_Die *type) {
    Dwarf_Word encoding = 0;
    return number_of(type, DW_AT_encoding, &encoding) && encoding == DW_ATE_float
               ? WIRE_VALUE_REAL
               : WIRE_VALUE_INTEGER;
}

static char *pointee_of(Dwarf_Die *pointer) {
    Dwarf_Die target;
    if (dwarf_tag(pointer) != DW_TAG_pointer_type || !type_of(pointer, &target))
        return NULL;
    if (dwarf_tag(&target) != DW_TAG_pointer_type)
        return g_strdup(dwarf_diename(&target));
    g_autofree char *inner = pointee_of(&target);
    const char *name = inner ? inner : "void";
    return g_strconcat(name, g_str_has_suffix(name, "*") ? "*" : " *", NULL);
}

// Says whether the variable reaches that far, and sets `part` if it is also the user's and has a
// value that starts there.
static bool covers(LineTable *lines, Dwarf_Die *entry, uint64_t offset, HostVariable **part) {
    Dwarf_Die whole;
    if (!type_of(entry, &whole) || offset >= size_of(&whole))
        return false;
    if (!dwarf_diename(entry) || !lines_declared_by_user(lines, entry))
        return true;
    g_autoptr(GString) name = g_string_new(dwarf_diename(entry));
    TypeWalk walk = {whole, offset, name, 1};
    if (!descend(&walk))
        return true;
    const HostVariable variable = {
        .name = g_strdup(name->str),
        .type = g_strdup(dwarf_diename(&walk.type)),
        .pointee = pointee_of(&walk.type),
        .size = size_of(&walk.type),
        .value_class = class_of(&walk.type),
        .elements = walk.elements,
        .remaining = size_of(&whole) - offset,
    };
    *part = g_memdup2(&variable, sizeof variable);
    dwarf_decl_line(entry, &(*part)->line);
    return true;
}

// `frame_base` is how far the function's frame base lies above its frame pointer.
static bool find_local(LineTable *lines, Dwarf_Die *scope, WireVariable holder, int64_t frame_base,
                       HostVariable **part) {
    Dwarf_Die entry;
    bool found = false;
    for (int end = dwarf_child(scope, &entry); !end && !found;
         end = dwarf_siblingof(&entry, &entry)) {
        const Dwarf_Op *place = operation_of(&entry, DW_AT_location, holder.instruction);
        if (place && (place->atom == DW_OP_fbreg || place->atom == DW_OP_breg6))
            found = covers(lines, &entry,
                           holder.offset - place->number -
                               (place->atom == DW_OP_fbreg ? frame_base : 0),
                           part);
    }
    return found;
}

static bool returns_pointer(Dwarf_Die *function) {
    Dwarf_Die type;
    return type_of(function, &type) && dwarf_tag(&type) == DW_TAG_pointer_type;
}

static HostVariable *find_on_stack(LineTable *lines, WireVariable holder) {
    g_autoptr(GArray) scopes = lines_scopes_at(lines, holder.instruction);
    Dwarf_Die *function = scopes->len ? &g_array_index(scopes, Dwarf_Die, 0) : NULL;
    const Dwarf_Op *base =
        function ? operation_of(function, DW_AT_frame_base, holder.instruction) : NULL;
    if (!base || (base->atom != DW_OP_call_frame_cfa && base->atom != DW_OP_reg6))
        return NULL;
    // The optimiser lets a variable that is declared later share the place of an inner scope's.
    const int64_t frame_base = base->atom == DW_OP_reg6 ? 0 : CANONICAL_OFFSET;
    HostVariable *found = NULL;
    guint depth = scopes->len;
    while (depth > 0 && !find_local(lines, &function[--depth], holder, frame_base, &found))
        continue;
    while (dwarf_tag(&function[depth]) == DW_TAG_lexical_block)
        depth--;
    if (found)
        found->is_temporary = returns_pointer(&function[depth]);
    return found;
}

static HostVariable *find_static(LineTable *lines, Dwarf_Die *scope, uint64_t address) {
    Dwarf_Die entry;
    HostVariable *found = NULL;
    for (int end = dwarf_child(scope, &entry); !end && !found;
         end = dwarf_siblingof(&entry, &entry)) {
        const int tag = dwarf_tag(&entry);
        const Dwarf_Op *place =
            tag == DW_TAG_variable ? operation_of(&entry, DW_AT_location, 0) : NULL;
        if (place && place->atom == DW_OP_addr)
            covers(lines, &entry, address - place->number, &found);
        else if (tag == DW_TAG_namespace || tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block)
            found = find_static(lines, &entry, address);
    }
    return found;
}

HostVariable *variables_find(LineTable *lines, WireVariable holder) {
    if (holder.instruction != 0)
        return find_on_stack(lines, holder);
    HostVariable *found = NULL;
    Dwarf_Die unit;
    for (Dwarf_CU *each = NULL;
         !found && holder.offset != 0 &&
         dwarf_get_units(lines_dwarf(lines), each, &each, NULL, NULL, &unit, NULL) == 0;)
        found = find_static(lines, &unit, (uint32_t)holder.offset);
    return found;
}

static char *source_line(const BuiltProgram *program, Place place) {
    for (guint i = 0; place.file && place.line > 0 && i < program->sources->len; i++) {
        const SourceFile *source = program->sources->pdata[i];
        if (!g_str_equal(source->name, place.file))
            continue;
        g_autofree char *text = run_output_text(source->contents);
        g_auto(GStrv) lines = g_strsplit(text, "\n", (int)place.line + 1);
        return place.line <= g_strv_length(lines) ? g_strdup(lines[place.line - 1]) : NULL;
    }
    return NULL;
}

char *variables_allocated_at(const BuiltProgram *program, Place place) {
    g_autoptr(GRegex) call = g_regex_new(
        "\\bcu\\w*(?:Malloc|Alloc)\\w*\\s*\\((?:[^,&]*&\\s*\\(?([\\w.>\\[\\]-]+)\\)*\\s*,)?", 0, 0,
        NULL);
    g_autofree char *line = source_line(program, place);
    g_autoptr(GMatchInfo) match = NULL;
    if (!line || !g_regex_match(call, line, 0, &match))
        return NULL;
    g_autofree char *name = g_match_info_fetch(match, 1);
    return name && *name && !g_match_info_next(match, NULL) ? g_steal_pointer(&name) : NULL;
}
