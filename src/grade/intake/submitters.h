// Who is behind each folder of a Gradescope export, from its submission_metadata.yml.
#pragma once

#include <glib.h>

#define SUBMITTERS_FILE "submission_metadata.yml"

// Each is NULL unless the file has it.
typedef struct {
    char *name;
    char *sid;
    char *email;
} Submitter;

// An empty table from each folder's name to an array of Submitter. The caller frees it.
GHashTable *submitters_new(void);

// Adds a file's entries to the table. One that is damaged is left out, and costs no other.
void submitters_read(GHashTable *table, const char *path);
