// What a student is told, as plain text. Of a hidden case it says only how the program failed and
// where, and it quotes no source but what nvcc does of the student's own. The caller frees it.
#pragma once

#include "grade/results/student_result.h"

char *feedback_text(const StudentResult *result);

// Two parts of that text: the notes under the total score, and one lesson's section without its
// heading.
char *feedback_preface(const StudentResult *result);
char *feedback_on_lesson(const StudentResult *result, unsigned lesson);
