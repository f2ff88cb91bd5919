// The checks, which find the mistakes that hardware does not report. Each listens to the simulator
// and reports findings to the tool; none changes what the program sees.
#pragma once

#include "checks/report/findings.h"

// Adds every check to the device's listeners. The checks last as long as the process.
Findings *checks_attach(void);
