// Unpacks a zip or a tar archive that nobody vouches for. It makes nothing but folders and plain
// files, with names in composed UTF-8.
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

// A larger file is not read, unless it is an archive. It is unpacked as a hole of this size and
// one.
enum { LARGEST_FILE_MEGABYTES = 4, LARGEST_FILE = LARGEST_FILE_MEGABYTES << 20 };

// What may yet be unpacked. Archives within archives draw on the same allowance.
typedef struct {
    int64_t entries;
    int64_t declared_bytes; // of all files, read or not
    int64_t written_bytes;
} Allowance;

Allowance allowance_for_student(void);
Allowance allowance_for_class(const char *archive);

// `folder` must exist. A message completes the archive's name: "holds a link, a.cu." Its code is
// GRADE_ERROR_REFUSED for an unsafe archive, and GRADE_ERROR_INVALID for a damaged one.
bool unpack(const char *archive, const char *folder, Allowance *allowance,
            GCancellable *cancellable, GError **error);
