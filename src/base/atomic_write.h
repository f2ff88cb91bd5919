// Writes a file so that a full disk or a kill -9 leaves it either whole or as it was.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    WRITE_PLAIN = 0,        // waits for the disk only if an old file would otherwise be at risk
    WRITE_DURABLE = 1 << 0, // always returns with the file on the disk
    WRITE_PRIVATE = 1 << 1, // a new file can be read by its owner alone
} WriteFlags;

// Makes the folders above `path` too. The error is a G_FILE_ERROR, "Cannot write PATH: REASON."
//
// A process that is killed in this call may leave a temporary file, PATH.XXXXXX. So code that lists
// a folder must know its files by how their names end.
bool atomic_write(const char *path, const void *bytes, size_t size, WriteFlags flags,
                  GError **error);
