// Help for a user who typed a name that does not exist.
#pragma once

#include <stddef.h>

// The fewest insertions, deletions, replacements and swaps of neighbours that turn `from` into
// `to`, whatever the case of their letters.
size_t edit_distance(const char *from, const char *to);

// The choice that `typed` was most likely meant to be, or NULL if none is near. `choices` ends in
// NULL.
const char *nearest_choice(const char *typed, const char *const *choices);

// Returns a sentence to end a message with, after a space of its own: ` Did you mean "sim"?`, or
// the choices if none is near and they are few, or else nothing. The caller frees it.
char *suggestion(const char *typed, const char *const *choices);
