// What `verify` prints for people: a row for each step, and under it exactly what differed.
#pragma once

#include "lab/course/verification.h"
#include "text/page.h"

void show_proof(Page *page, const Proof *proof);

// The last lines: the counts, the backend and the time.
void show_verification_summary(Page *page, const Verification *verification);
