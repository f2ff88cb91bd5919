#include "grade/results/student_result.h"

#include <math.h>

double result_lesson_score(const StudentResult *result, unsigned lesson) {
    return result->marks[lesson] ? result->marks[lesson]->score : 0;
}

bool result_lesson_needs_review(const StudentResult *result, unsigned lesson) {
    const Mark *mark = result->marks[lesson];
    return mark ? mark->review != REVIEW_NONE
                : absence_needs_review(result->student->work[lesson].absence);
}

const char *result_lesson_status(const StudentResult *result, unsigned lesson) {
    if (result_lesson_needs_review(result, lesson))
        return "review";
    const Mark *mark = result->marks[lesson];
    return mark ? verdict_status_name(mark->status)
                : absence_name(result->student->work[lesson].absence);
}

const char *result_lesson_cause(const StudentResult *result, unsigned lesson) {
    const Mark *mark = result->marks[lesson];
    return mark ? mark->review_reason : result->student->work[lesson].cause;
}

double result_score(const StudentResult *result) {
    double sum = 0;
    for (unsigned i = 0; i < result->assignment->exercise_count; i++)
        sum += result_lesson_score(result, i);
    return round(sum * 100) / 100;
}

bool result_needs_review(const StudentResult *result) {
    for (unsigned i = 0; i < result->assignment->exercise_count; i++)
        if (result_lesson_needs_review(result, i))
            return true;
    return false;
}

const char *result_status(const StudentResult *result) {
    if (result_needs_review(result))
        return "review";
    for (unsigned i = 0; i < result->assignment->exercise_count; i++)
        if (result->marks[i])
            return "graded";
    return "absent";
}

const char *failure_phrase(FailureKind failure) {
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
    case FAILURE_SKIPPED:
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
