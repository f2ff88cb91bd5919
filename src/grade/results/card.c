#include "grade/results/card.h"

#include <math.h>

double card_lesson_score(const Card *card, unsigned lesson) {
    return card->marks[lesson] ? card->marks[lesson]->score : 0;
}

bool card_lesson_needs_review(const Card *card, unsigned lesson) {
    const Mark *mark = card->marks[lesson];
    return mark ? mark->review != REVIEW_NONE
                : absence_needs_review(card->student->work[lesson].absence);
}

const char *card_lesson_status(const Card *card, unsigned lesson) {
    if (card_lesson_needs_review(card, lesson))
        return "review";
    const Mark *mark = card->marks[lesson];
    return mark ? verdict_status_name(mark->status)
                : absence_name(card->student->work[lesson].absence);
}

const char *card_lesson_cause(const Card *card, unsigned lesson) {
    const Mark *mark = card->marks[lesson];
    return mark ? mark->review_reason : card->student->work[lesson].cause;
}

double card_score(const Card *card) {
    double sum = 0;
    for (unsigned i = 0; i < card->assignment->exercise_count; i++)
        sum += card_lesson_score(card, i);
    return round(sum * 100) / 100;
}

bool card_needs_review(const Card *card) {
    for (unsigned i = 0; i < card->assignment->exercise_count; i++)
        if (card_lesson_needs_review(card, i))
            return true;
    return false;
}

const char *card_status(const Card *card) {
    if (card_needs_review(card))
        return "review";
    for (unsigned i = 0; i < card->assignment->exercise_count; i++)
        if (card->marks[i])
            return "graded";
    return "absent";
}

const char *flaw_phrase(FailureKind failure) {
    switch (failure) {
    case FAILURE_NONE:
        return "passes";
    case FAILURE_BUILD:
        return "does not build";
    case FAILURE_CALL:
        return "makes a CUDA call that fails";
    case FAILURE_FINDING:
        return "has a fault that the simulator finds";
    case FAILURE_ENDING:
        return "does not end as it should";
    case FAILURE_OUTPUT:
        return "prints a wrong result";
    case FAILURE_BUDGET:
        return "does more work than the lesson allows";
    case FAILURE_UNTRIED:
        return "was not run, since another case ran out of time";
    case FAILURE_IDLE_DEVICE:
        return "leaves the GPU idle";
    case FAILURE_IGNORED_DEVICE:
        return "does not use the GPU's results";
    case FAILURE_NO_CHECK:
        return "no longer checks its results";
    case FAILURE_UNSUPPORTED:
    case FAILURE_LESSON:
        break;
    }
    return "could not be judged";
}
