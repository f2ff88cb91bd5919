#include "run/symbols/lines.h"

#include <dwarf.h>
#include <string.h>

// A range of addresses in one function's code.
typedef struct {
    Dwarf_Addr start;
    Dwarf_Addr end;
    Dwarf_Die function;
} FunctionRange;

struct LineTable {
    const BuiltProgram *program;
    RunResult *result;
    Dwarf *dwarf;      // NULL for a program that was stripped
    GArray *ranges;    // of Range, in order. libdw's own search reads a whole unit for each address
    GHashTable *files; // the user's name for each of libdw's strings; NULL for others' files
};

// The linker leaves a function that it has discarded at address 0.
static int add_ranges(Dwarf_Die *function, void *ranges) {
    FunctionRange range = {.function = *function};
    Dwarf_Addr base = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(function, at, &base, &range.start, &range.end)) > 0;)
        if (range.start != 0 && range.start < range.end)
            g_array_append_val(ranges, range);
    return DWARF_CB_OK;
}

// Ranges that overlap are equal, so a one-byte key finds the one that holds it.
static int compare_ranges(const void *first, const void *second) {
    const FunctionRange *a = first;
    const FunctionRange *b = second;
    return (a->start >= b->end) - (b->start >= a->end);
}

LineTable *lines_new(const BuiltProgram *program, RunResult *result) {
    LineTable *lines = g_new(LineTable, 1);
    *lines = (LineTable){
        .program = program,
        .result = result,
        .dwarf = dwarf_begin(program->executable, DWARF_C_READ),
        .ranges = g_array_new(false, false, sizeof(FunctionRange)),
        .files = g_hash_table_new(NULL, NULL),
    };
    Dwarf_Die unit;
    for (Dwarf_CU *each = NULL;
         dwarf_get_units(lines->dwarf, each, &each, NULL, NULL, &unit, NULL) == 0;)
        dwarf_getfuncs(&unit, add_ranges, lines->ranges, 0);
    g_array_sort(lines->ranges, compare_ranges);
    return lines;
}

void lines_free(LineTable *lines) {
    dwarf_end(lines->dwarf);
    g_array_unref(lines->ranges);
    g_hash_table_unref(lines->files);
    g_free(lines);
}

// Moves to the block or inlined call within `scope` that holds the address, if there is one.
static bool descend(Dwarf_Die *scope, Dwarf_Addr address) {
    Dwarf_Die child;
    for (int status = dwarf_child(scope, &child); status == 0;
         status = dwarf_siblingof(&child, &child)) {
        if (dwarf_haspc(&child, address) > 0) {
            *scope = child;
            return true;
        }
    }
    return false;
}

GArray *lines_scopes_at(const LineTable *lines, uint32_t address) {
    GArray *scopes = g_array_new(false, false, sizeof(Dwarf_Die));
    const FunctionRange key = {.start = address, .end = (Dwarf_Addr)address + 1};
    guint index = 0;
    if (!g_array_binary_search(lines->ranges, &key, compare_ranges, &index))
        return scopes;

    Dwarf_Die scope = g_array_index(lines->ranges, FunctionRange, index).function;
    do
        g_array_append_val(scopes, scope);
    while (descend(&scope, address));
    return scopes;
}

// Returns the functions that an address is in, as Dwarf_Die: the innermost that was inlined first,
// and the one that it was all inlined into last.
static GArray *functions_at(const LineTable *lines, uint32_t address) {
    g_autoptr(GArray) scopes = lines_scopes_at(lines, address);
    GArray *functions = g_array_new(false, false, sizeof(Dwarf_Die));
    for (guint i = scopes->len; i-- > 0;)
        if (dwarf_tag(&g_array_index(scopes, Dwarf_Die, i)) != DW_TAG_lexical_block)
            g_array_append_val(functions, g_array_index(scopes, Dwarf_Die, i));
    return functions;
}

static Place user_place(LineTable *lines, const char *path, uint32_t line) {
    if (path && !g_hash_table_contains(lines->files, path)) {
        g_autofree char *name = built_program_user_file(lines->program, path);
        const char *kept = run_result_intern(lines->result, name);
        g_hash_table_insert(lines->files, (void *)path, (void *)kept);
    }
    const char *name = g_hash_table_lookup(lines->files, path);
    return name && line ? (Place){name, line} : (Place){0};
}

static Place place_of_instruction(LineTable *lines, Dwarf_Die *unit, Dwarf_Addr address) {
    Dwarf_Line *row = dwarf_getsrc_die(unit, address);
    int line = 0;
    dwarf_lineno(row, &line);
    return user_place(lines, dwarf_linesrc(row, NULL, NULL), (uint32_t)line);
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned attribute_name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, attribute_name, &attribute), &number);
    return number;
}

static Place place_of_inlining(LineTable *lines, Dwarf_Die *unit, Dwarf_Die *inlined) {
    Dwarf_Files *files = NULL;
    dwarf_getsrcfiles(unit, &files, NULL);
    const char *path = dwarf_filesrc(files, number_of(inlined, DW_AT_call_file), NULL, NULL);
    return user_place(lines, path, (uint32_t)number_of(inlined, DW_AT_call_line));
}

Place lines_find(LineTable *lines, uint32_t address) {
    g_autoptr(GArray) functions = functions_at(lines, address);
    Dwarf_Die unit;
    if (functions->len == 0 ||
        !dwarf_diecu(&g_array_index(functions, Dwarf_Die, 0), &unit, NULL, NULL))
        return (Place){0};

    Place place = place_of_instruction(lines, &unit, address);
    for (guint i = 0; !place.file && i + 1 < functions->len; i++)
        place = place_of_inlining(lines, &unit, &g_array_index(functions, Dwarf_Die, i));
    return place;
}

bool lines_is_in_function(LineTable *lines, uint32_t address, const char *name) {
    g_autoptr(GArray) functions = functions_at(lines, address);
    const char *found =
        functions->len ? dwarf_diename(&g_array_index(functions, Dwarf_Die, 0)) : NULL;
    return found && strcspn(found, "<") == strlen(name) && g_str_has_prefix(found, name);
}

bool lines_declared_by_user(LineTable *lines, Dwarf_Die *entry) {
    return user_place(lines, dwarf_decl_file(entry), 1).file;
}

Dwarf *lines_dwarf(const LineTable *lines) {
    return lines->dwarf;
}
