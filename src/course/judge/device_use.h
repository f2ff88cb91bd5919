// Whether a right answer really came from the device. docs/workspace.md says what this misses.
#pragma once

#include "course/judge/case_results.h"
#include "course/judge/case_verdict.h"

// Whether a run had cuBLAS compute anything.
bool run_used_blas(const RunResult *run);

// Whether a run launched a kernel, or had cuBLAS compute.
bool run_used_device(const RunResult *run);

// Whether perturbing the device's results changed what a program printed.
bool output_was_perturbed(const RunResult *plain, const RunResult *perturbed, Tolerance tolerance);

// Fails an attempt that is right on every case, if the device did not do the work.
CaseVerdict judge_device_use(const Lesson *lesson, const CaseResults *attempt,
                             const CaseResults *fixed);
