// Finds the PTX and the cubin in a fatbin, the container in which nvcc embeds device code in a
// program.
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "ptx/cubin.h"

// Points into the fatbin.
typedef struct {
    const char *text;
    size_t length;
} PtxText;

typedef enum {
    FATBIN_HAS_PTX,
    FATBIN_COMPRESSED, // its PTX was not built with -no-compress
    FATBIN_NO_PTX,     // it has machine code alone, or PTX for newer cards alone
} FatbinContents;

// Whether `image` starts as a fatbin, or as the wrapper that nvcc puts around one.
bool fatbin_recognise(const void *image);

// Appends to `texts`, of PtxText, the newest PTX that a card of `architecture` can run: one text
// for each source file of a program that was linked with -rdc=true.
FatbinContents fatbin_find_ptx(const void *image, unsigned architecture, GArray *texts);

// NULL if there is no machine code for exactly that architecture. Another's would say little, as
// the driver compiles the PTX afresh. The caller owns the cubin.
Cubin *fatbin_read_cubin(const void *image, unsigned architecture);

// Adds a text to a fatbin, empty at first, in which every text is a part of one program.
void fatbin_link(GByteArray *fatbin, PtxText text);
