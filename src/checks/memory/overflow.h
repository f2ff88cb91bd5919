// Explains an invalid access by a 32-bit index that has wrapped round.
#pragma once

#include "checks/report/findings.h"

// If the index has wrapped, reports the finding with that as its cause, and returns true.
bool overflow_report(Findings *findings, CheckFinding finding, const InvalidAccess *invalid);
