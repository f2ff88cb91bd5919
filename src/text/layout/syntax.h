// Syntax colour for CUDA C++.
#pragma once

#include "text/layout/page.h"

// Adds one line, never wrapped, for each line of `source`.
void show_cuda(Page *page, const char *source);
