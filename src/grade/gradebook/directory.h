// Finds a student's rows in a gradebook: by the system's own number if the submissions came from
// the same system, and otherwise by login, address or name.
#pragma once

#include "grade/gradebook/layout.h"

typedef struct Directory Directory;

// The layout must outlive it.
Directory *directory_new(const Layout *layout, Origin origin);
void directory_free(Directory *directory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Directory, directory_free)

typedef struct {
    const GArray *rows; // of unsigned, the directory's own; NULL if there is none
    bool certain;       // they are all the student's or the team's, and not a choice of namesakes
} Lookup;

Lookup directory_find(const Directory *directory, const Student *student);
