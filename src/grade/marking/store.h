// A folder of marks, a JSON file for each key. A file is whole or absent, so any number of
// processes may share the folder, and any may be killed.
#pragma once

#include "grade/marking/mark.h"

// Returns the store's folder within the results', having made it. The caller frees it.
char *mark_store_open(const char *results_folder, GError **error);

// NULL if there is no mark, or none that can be read. The caller frees it.
Mark *mark_store_read(const char *store, const char *key);

bool mark_store_write(const char *store, const char *key, const Mark *mark, GError **error);
void mark_store_remove(const char *store, const char *key);
