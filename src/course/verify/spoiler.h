// Finds text that spells a repair out, by quoting a line that only the fixed program has. It cannot
// tell when other words say the same.
#pragma once

#include "course/lesson/lesson.h"

typedef struct Spoilers Spoilers;

// The lesson must outlive the result.
Spoilers *spoilers_new(const Lesson *lesson, GError **error);
void spoilers_free(Spoilers *spoilers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spoilers, spoilers_free)

// The first such line that `text` quotes, whatever its spacing, or NULL. `spoilers` owns the
// string.
const char *spoiler_in(const Spoilers *spoilers, const char *text);

// A warning about the broken program's first comment that quotes such a line or points at the bug,
// or NULL. The caller frees it.
char *spoiling_comment(const Spoilers *spoilers);
