// The grader pack: an assignment, its own copy of the lessons and the seed of the hidden cases. It
// can be moved to any machine, and needs no other course there.
#pragma once

#include "grade/assignment/assignment.h"
#include "grade/assignment/file_set.h"

// Says what is wrong with a folder that is no grader pack, such as a student pack.
Assignment *grader_pack_open(const char *folder, GError **error);

// Reads only the seed.
bool grader_pack_seed(const char *folder, uint64_t *seed, GError **error);

// `file` is the one that the assignment was read from.
FileSet *grader_pack_make(const Assignment *assignment, const char *file, GError **error);
