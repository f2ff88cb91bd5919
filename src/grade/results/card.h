// One student's marks at all of an assignment's lessons. It owns nothing, nor does a caller own
// what is returned.
#pragma once

#include "grade/assignment/assignment.h"
#include "grade/intake/class.h"
#include "grade/marking/mark.h"

typedef struct {
    const Assignment *assignment;
    const Student *student;
    const Mark *const *marks; // NULL where the work is absent
} Card;

// Lessons are counted from 0, in the assignment's order.
double card_lesson_score(const Card *card, unsigned lesson);
bool card_lesson_needs_review(const Card *card, unsigned lesson);

// "passed", "failed", "review", "missing" or "empty".
const char *card_lesson_status(const Card *card, unsigned lesson);

// Why the lesson was not marked, or needs review; otherwise NULL.
const char *card_lesson_cause(const Card *card, unsigned lesson);

double card_score(const Card *card);
bool card_needs_review(const Card *card);

// "review", "absent" if there was nothing to mark, or "graded".
const char *card_status(const Card *card);

// What is wrong with a case, in words that give nothing of the case away: "prints a wrong result".
const char *flaw_phrase(FailureKind failure);
