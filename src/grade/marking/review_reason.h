// Decides whether to flag a mark for review, because its result may not be the student's fault.
#pragma once

#include "grade/marking/mark.h"

typedef struct {
    Review review;
    char *reason; // the caller's to free; NULL with REVIEW_NONE
} ReviewReason;

// The most serious reason that the runs and their verdict give.
ReviewReason review_reason_for(const CaseResults *results, const Verdict *verdict);

// Whether another try might come out otherwise.
static inline bool review_may_clear(Review review) {
    return review == REVIEW_TIME || review == REVIEW_FAILURE;
}
