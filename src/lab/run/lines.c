#include "lab/run/lines.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

#include "lab/run/stage.h"

struct Lines {
    const Job *job;
    const Build *build;
    RunResult *result;
    Dwarf *dwarf;      // NULL for a program that was stripped
    GHashTable *files; // the user's name for each of libdw's strings; NULL for others' files
    GHashTable *found; // a Place for each address
};

Lines *lines_new(const Job *job, const Build *build, RunResult *result) {
    Lines *lines = g_new(Lines, 1);
    *lines = (Lines){
        .job = job,
        .build = build,
        .result = result,
        .dwarf = dwarf_begin(build->program, DWARF_C_READ),
        .files = g_hash_table_new(NULL, NULL),
        .found = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
    return lines;
}

void lines_free(Lines *lines) {
    dwarf_end(lines->dwarf);
    g_hash_table_unref(lines->files);
    g_hash_table_unref(lines->found);
    g_free(lines);
}

static Place users_place(Lines *lines, const char *path, uint32_t line) {
    if (path && !g_hash_table_contains(lines->files, path)) {
        const char *scratch = lines->build->scratch;
        g_autofree char *name = stage_is_users(lines->job, scratch, path)
                                    ? stage_translate(lines->job, scratch, path)
                                    : NULL;
        g_hash_table_insert(lines->files, (void *)path,
                            (void *)run_result_keep(lines->result, name));
    }
    const char *name = g_hash_table_lookup(lines->files, path);
    return name && line ? (Place){name, line} : (Place){0};
}

static bool find_unit(Dwarf *dwarf, Dwarf_Addr address, Dwarf_Die *unit) {
    for (Dwarf_CU *each = NULL; dwarf_get_units(dwarf, each, &each, NULL, NULL, unit, NULL) == 0;)
        if (dwarf_haspc(unit, address) > 0)
            return true;
    return false;
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned attribute_name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, attribute_name, &attribute), &number);
    return number;
}

// dwarf_getscopes goes on from an inlined function to the scopes that it was declared in. Those
// that it was inlined into are the ancestors of the innermost one.
static Place place_of_inlining(Lines *lines, Dwarf_Die *unit, Dwarf_Addr address) {
    Dwarf_Files *files = NULL;
    g_autofree Dwarf_Die *innermost = NULL;
    if (dwarf_getsrcfiles(unit, &files, NULL) != 0 ||
        dwarf_getscopes(unit, address, &innermost) < 1)
        return (Place){0};

    g_autofree Dwarf_Die *scopes = NULL;
    const int count = dwarf_getscopes_die(innermost, &scopes);
    Place place = {0};
    for (int i = 0; i < count && !place.file; i++) {
        if (dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine)
            continue;
        const char *path = dwarf_filesrc(files, number_of(&scopes[i], DW_AT_call_file), NULL, NULL);
        place = users_place(lines, path, (uint32_t)number_of(&scopes[i], DW_AT_call_line));
    }
    return place;
}

static Place look_up(Lines *lines, Dwarf_Addr address) {
    Dwarf_Die unit;
    if (!find_unit(lines->dwarf, address, &unit))
        return (Place){0};
    Dwarf_Line *row = dwarf_getsrc_die(&unit, address);
    int line = 0;
    dwarf_lineno(row, &line);
    const Place place = users_place(lines, dwarf_linesrc(row, NULL, NULL), (uint32_t)line);
    return place.file ? place : place_of_inlining(lines, &unit, address);
}

Place lines_find(Lines *lines, uint32_t address) {
    Place *place = g_hash_table_lookup(lines->found, GUINT_TO_POINTER(address));
    if (!place) {
        place = g_new(Place, 1);
        *place = look_up(lines, address);
        g_hash_table_insert(lines->found, GUINT_TO_POINTER(address), place);
    }
    return *place;
}

bool lines_is_in_function(Lines *lines, uint32_t address, const char *name) {
    Dwarf_Die unit;
    g_autofree Dwarf_Die *scopes = NULL;
    const int count =
        find_unit(lines->dwarf, address, &unit) ? dwarf_getscopes(&unit, address, &scopes) : 0;
    for (int i = 0; i < count; i++) {
        const char *found = dwarf_diename(&scopes[i]); // a block has none
        if (found)
            return strcspn(found, "<") == strlen(name) && g_str_has_prefix(found, name);
    }
    return false;
}
