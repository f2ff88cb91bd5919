// The text of the user's files, for what nvcc leaves out of the DWARF.
#pragma once

#include <glib.h>
#include <jansson.h>

// `load` returns a new object of the files' texts by path. It is called when they are first needed.
void source_set_loader(json_t *(*load)(void));

// With comments and strings blanked out; NULL for one of the toolkit's files. It lasts as long as
// the process.
const char *source_code(const char *path);

// The same of all the user's files. The caller frees the array.
GPtrArray *source_all_code(void);

// NAME in the pattern stands for the name. The caller frees the match, which may have failed.
GMatchInfo *source_search(const char *code, const char *pattern, const char *name);
