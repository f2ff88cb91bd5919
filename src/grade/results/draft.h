// A file that takes its place only once it is whole.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *stream; // a failure to write is reported by draft_commit
    char *path;
    char *temporary;
} Draft;

// Makes the folders above it too.
Draft *draft_open(const char *path, GError **error);
bool draft_commit(Draft *draft, GError **error);

// Discards one that was not committed.
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

// All of the above at once.
bool draft_write(const char *path, const char *bytes, size_t size, GError **error);
