// The files that are installed for instructors: the templates that a new lesson is made from,
// Gradescope's two scripts, and the source of this very cudalab.
#pragma once

#include "grade/assignment/file_set.h"

// The text of one of them, such as "example/broken.cu". The caller frees it.
char *kit_text(const char *file, GError **error);

// Copies one into the top of a file set.
bool kit_copy(const char *file, FileSet *files, GError **error);
