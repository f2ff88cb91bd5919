// Finds text that spells a repair out, by quoting a line that only the fixed program has. It cannot
// tell when other words say the same.
#pragma once

#include "course/lesson/lesson.h"

typedef struct Giveaways Giveaways;

// The lesson must outlive them.
Giveaways *giveaways_new(const Lesson *lesson, GError **error);
void giveaways_free(Giveaways *giveaways);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Giveaways, giveaways_free)

// The first such line that `text` quotes, whatever its spacing, or NULL. The giveaways own it.
const char *giveaway_in(const Giveaways *giveaways, const char *text);

// A warning about the broken program's first comment that quotes one or points at the bug, or NULL.
// The caller frees it.
char *telltale_comment(const Giveaways *giveaways);
