// Maps the site numbers, paths and addresses that a debugged program reports to the user's lines
// and names. For any other run only the sites are there. The strings are the result's.
#pragma once

#include "run/result/result.h"

typedef struct {
    uint64_t address;
    const char *name;    // "d_matrix", or NULL
    const char *element; // the type that it points to, or NULL
} NamedAllocation;

struct SourceMap {
    GHashTable *sites;   // a site's number to its Place
    GHashTable *files;   // a path in the PTX to the file's name
    GArray *allocations; // of NamedAllocation
};

static inline SourceMap *source_map_new(void) {
    SourceMap *source_map = g_new(SourceMap, 1);
    *source_map = (SourceMap){g_hash_table_new_full(NULL, NULL, NULL, g_free),
                              g_hash_table_new(g_str_hash, g_str_equal),
                              g_array_new(false, false, sizeof(NamedAllocation))};
    return source_map;
}

static inline void source_map_free(SourceMap *source_map) {
    g_hash_table_unref(source_map->sites);
    g_hash_table_unref(source_map->files);
    g_array_unref(source_map->allocations);
    g_free(source_map);
}
