// An instructor's own Canvas gradebook or Moodle worksheet, to be filled in (docs/gradebooks.md).
#pragma once

#include "grade/results/results.h"

typedef struct Gradebook Gradebook;

// Reads the file and finds the assignment's column, so that a mistake shows before any marking.
// `column` is the user's choice, or NULL.
Gradebook *gradebook_open(const char *path, const char *column, const Assignment *assignment,
                          GError **error);
void gradebook_free(Gradebook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gradebook, gradebook_free)

// Writes a copy with the scores in it, beside the other results. The original stays as it is.
bool gradebook_fill(Gradebook *book, const Results *results, GError **error);
