// Sets two sequences side by side so that like stands beside like: calls, lines or words.
#pragma once

#include <glib.h>
#include <stdint.h>

#define ALIGN_NONE SIZE_MAX

// An index into each sequence, or ALIGN_NONE for an item that stands alone.
typedef struct {
    size_t left;
    size_t right;
} Pairing;

// How alike two items are. 0 keeps them apart.
typedef uint32_t (*Likeness)(size_t left, size_t right, const void *user_data);

// Returns the Pairings with the greatest total likeness, in order, in which each item appears
// once. Past a million comparisons, it only tries items of the same index. The caller frees it.
GArray *align(size_t left_count, size_t right_count, Likeness likeness, const void *user_data);
