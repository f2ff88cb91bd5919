// Tells the tool of a launch in a -G build whose outcome may differ in an optimised one, because of
// the registers that its kernel needs.
#pragma once

#include "wire/report.h"

// `allowed` is the most registers that each of the block's threads can have, and `refused` whether
// this build needs more.
void wire_report_register_doubt(WireSite site, const char *symbol, uint32_t threads,
                                uint32_t allowed, bool refused);
