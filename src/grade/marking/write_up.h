// Turns what was found out about an attempt into a mark, which the caller frees.
#pragma once

#include "grade/assignment/assignment.h"
#include "grade/marking/credit.h"
#include "grade/marking/mark.h"

typedef struct {
    const Exercise *exercise;
    const CaseResults *results;
    const Verdict *verdict;
    Headway headway;
    bool unchanged;
} Evidence;

Mark *write_up(const Evidence *evidence);

// For an attempt that was not run. With REVIEW_NONE that is the student's mistake, and final.
Mark *write_up_unexamined(const Exercise *exercise, Backend backend, Review review,
                          const char *reason);
