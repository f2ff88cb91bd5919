// Says in a student's words what a status means, why a call failed and how a run ended.
#pragma once

#include "run/result/result.h"

typedef enum {
    BLAME_CALL,      // the call that returns the status
    BLAME_KERNEL,    // an earlier kernel, whose fault every later call returns
    BLAME_UNCERTAIN, // either
} StatusBlame;

// Both strings are static.
typedef struct {
    const char *meaning; // a clause to follow the name: "a kernel used an address it does not own"
    const char *causes;  // whole sentences on the usual causes
    StatusBlame blame;
} StatusAdvice;

// Any number gets an answer, if only a general one.
StatusAdvice status_advice(StatusFamily family, int status);

// The same for a call's status, with only the causes that such a call can have.
StatusAdvice call_advice(const Call *call);

typedef struct {
    const Call *call; // the first that failed, inside the result: its name, number and line
    size_t index;     // its place in the result's calls
    StatusAdvice advice;
    bool reports_earlier_fault; // the call did nothing wrong: a kernel before it failed
    const Finding *fault;       // that fault, inside the result, if the simulator saw it
    char *origin; // "This call only reports it: the fault was in fill, line 9, ..."; or NULL
} Explanation;

// Explains the first failing call; NULL if none failed. The result must outlive the explanation.
Explanation *explain_first_failure(const RunResult *result);
void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

// Returns a sentence or two on how the run ended, such as "The program crashed with SIGSEGV (it
// used an address that it does not own) at a.cu:31, inside cuLaunchKernel." The caller frees it.
char *explain_outcome(const RunResult *result);
