// All the files that one student has handed in, out of their folders and archives.
#pragma once

#include <gio/gio.h>

#include "grade/intake/item.h"
#include "grade/intake/unpack.h"
#include "run/process/scratch.h"

typedef struct {
    Item *item;
    char *folder; // where the student had it: "", or "work.zip/old/"
    char *shown;  // that, and its name
    bool in_workspace;
} Piece;

typedef struct {
    GPtrArray *pieces;       // of Piece
    GPtrArray *troubles;     // of GError: a sentence for each folder or archive that was not read
    ScratchFolder *unpacked; // NULL until there is an archive
    Allowance allowance;
} Bundle;

// `items` is an array of Item. What the student can be blamed for goes into `troubles`.
Bundle *bundle_gather(const GPtrArray *items, GCancellable *cancellable, GError **error);
void bundle_free(Bundle *bundle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bundle, bundle_free)

// The file that `source` means when it includes `name`, or NULL.
const Piece *bundle_companion(const Bundle *bundle, const Piece *source, const char *name);

// "a.cu, b.cu and 3 more", for an array of Piece. The caller frees it.
char *pieces_list(const GPtrArray *pieces);
