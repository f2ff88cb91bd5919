// What the numbers and paths that a debugged program speaks in mean to the user. For any other run
// only the sites are there. The strings are the result's.
#pragma once

#include "run/result/result.h"

typedef struct {
    uint64_t address;
    const char *name;    // "d_matrix", or NULL
    const char *element; // the type that it points to, or NULL
} Allocation;

struct Legend {
    GHashTable *sites;   // a site's number to its Place
    GHashTable *files;   // a path in the PTX to the file's name
    GArray *allocations; // of Allocation
};

static inline Legend *legend_new(void) {
    Legend *legend = g_new(Legend, 1);
    *legend = (Legend){g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       g_hash_table_new(g_str_hash, g_str_equal),
                       g_array_new(false, false, sizeof(Allocation))};
    return legend;
}

static inline void legend_free(Legend *legend) {
    g_hash_table_unref(legend->sites);
    g_hash_table_unref(legend->files);
    g_array_unref(legend->allocations);
    g_free(legend);
}
