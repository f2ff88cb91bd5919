// Lists the lines on which a breakpoint can be set.
#pragma once

#include <jansson.h>

// The student's functions in the device code that has been loaded, each with its lines.
json_t *code_lines_to_json(void);
