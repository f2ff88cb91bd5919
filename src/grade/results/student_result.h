// One student's marks at all of an assignment's lessons. A StudentResult owns nothing, and the
// caller does not free the strings that are returned.
#pragma once

#include "grade/assignment/assignment.h"
#include "grade/intake/class.h"
#include "grade/marking/mark.h"

typedef struct {
    const Assignment *assignment;
    const Student *student;
    const Mark *const *marks; // NULL where the work is absent
} StudentResult;

// Lessons are counted from 0, in the assignment's order.
double result_lesson_score(const StudentResult *result, unsigned lesson);
bool result_lesson_needs_review(const StudentResult *result, unsigned lesson);

// "passed", "failed", "review", "missing" or "empty".
const char *result_lesson_status(const StudentResult *result, unsigned lesson);

// Why the lesson was not marked, or needs review; otherwise NULL.
const char *result_lesson_cause(const StudentResult *result, unsigned lesson);

double result_score(const StudentResult *result);
bool result_needs_review(const StudentResult *result);

// "review", "absent" if there was nothing to mark, or "graded".
const char *result_status(const StudentResult *result);

// What is wrong with a case, in words that give nothing of the case away: "prints a wrong result".
const char *failure_phrase(FailureKind failure);
