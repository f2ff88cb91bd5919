// Sequence alignment: pairs the similar items of two sequences of calls, lines or words, in order.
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
typedef uint32_t (*Similarity)(size_t left, size_t right, const void *user_data);

// Returns the Pairings with the greatest total similarity, in order, in which each item appears
// once. Past a million comparisons, it only tries items of the same index. The caller frees it.
GArray *align(size_t left_count, size_t right_count, Similarity similarity, const void *user_data);
