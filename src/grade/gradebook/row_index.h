// Finds a student's rows in a gradebook: by the system's own number if the submissions came from
// the same system, and otherwise by login, address or name.
#pragma once

#include "grade/gradebook/layout.h"

typedef struct RowIndex RowIndex;

// The layout must outlive it.
RowIndex *row_index_new(const Layout *layout, ClassOrigin origin);
void row_index_free(RowIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowIndex, row_index_free)

typedef struct {
    const GArray *rows; // of unsigned, owned by the index; NULL if there is none
    bool certain; // they are all the student's or the team's, and not several students of one name
} RowMatch;

RowMatch row_index_find(const RowIndex *index, const Student *student);
