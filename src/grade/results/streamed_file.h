// A file that grows with the class, and so is written as a stream, under the name PATH.part until
// it is whole. Every other file goes through atomic_write, which needs all the bytes in memory.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *stream; // a failure to write is reported by streamed_file_commit
    char *path;
    char *temporary;
} StreamedFile;

// Makes the folders above it too.
StreamedFile *streamed_file_open(const char *path, GError **error);
bool streamed_file_commit(StreamedFile *file, GError **error);

// Discards a file that was not committed.
void streamed_file_free(StreamedFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StreamedFile, streamed_file_free)
