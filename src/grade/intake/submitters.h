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

// Returns a table from each folder's name to an array of Submitter. An entry that is damaged is
// left out, and costs no other. The caller frees the table.
GHashTable *submitters_read(const char *path);
