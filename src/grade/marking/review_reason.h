// Whether anything but the submission had a say in its runs, so that a person should look.
#pragma once

#include "grade/marking/mark.h"

typedef struct {
    Review review;
    char *reason; // the caller's to free; NULL with REVIEW_NONE
} ReviewReason;

// The gravest of the doubts about an assessed transcript.
ReviewReason review_reason_for(const CaseResults *results, const Verdict *verdict);

// Whether another try might come out otherwise.
static inline bool review_may_clear(Review review) {
    return review == REVIEW_TIME || review == REVIEW_FAILURE;
}
