// What a student is told, as plain text. Of a hidden case it says only how the program failed and
// where, and it quotes no source but what nvcc does of the student's own. The caller frees it.
#pragma once

#include "grade/results/card.h"

char *feedback_text(const Card *card);

// Its parts: what is said of the whole, but for the score, and of one lesson, but for its heading.
char *feedback_preface(const Card *card);
char *feedback_on_lesson(const Card *card, unsigned lesson);
