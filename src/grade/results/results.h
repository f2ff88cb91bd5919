// Writes a class's marks down, one student at a time, so that only their scores stay in memory:
// feedback/ID.txt, grades.json and grades.csv (docs/gradebooks.md).
#pragma once

#include "grade/assignment/assignment.h"
#include "grade/intake/class.h"
#include "grade/marking/mark.h"

typedef struct Results Results;

// Makes the folder if need be. The assignment and the class must outlive the results.
Results *results_open(const char *folder, const Assignment *assignment, const Class *class,
                      GError **error);

// Adds the students in the class's order. There is a mark for each lesson, which is NULL where the
// student's work is absent. The marks stay the caller's.
bool results_add(Results *results, const Student *student, const Mark *const *marks,
                 GError **error);

// Puts grades.json and grades.csv in the place of any earlier ones.
bool results_finish(Results *results, GError **error);

void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

// Writes one student's marks to `path` as Gradescope's results.json.
bool gradescope_write(const char *path, const Assignment *assignment, const Student *student,
                      const Mark *const *marks, GError **error);
