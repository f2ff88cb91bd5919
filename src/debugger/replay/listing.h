// Where a breakpoint can go.
#pragma once

#include <jansson.h>

// The student's functions in the device code that has been loaded, each with its lines.
json_t *listing_of_code(void);
