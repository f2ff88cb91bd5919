// Short quotations from what a program or nvcc printed, to go in a sentence. The caller frees them.
#pragma once

#include "run/result/result.h"

// Line `number` of a text, from 1, in quotation marks; or else "blank" or "missing".
char *quote_line(const char *text, size_t number);

// The first line of nvcc's that reports an error, or else its first line.
char *quote_build_error(const RunResult *run);
