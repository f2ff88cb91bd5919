// The status codes of the CUDA runtime, the driver and cuBLAS, from the tables in statuses/.
#pragma once

#include <stdbool.h>

typedef enum { STATUS_RUNTIME, STATUS_DRIVER, STATUS_CUBLAS } StatusFamily;

// "cudaErrorIllegalAddress". The string is static; NULL for a number that the family lacks.
const char *status_name(StatusFamily family, int status);

// The library's own words, as cudaGetErrorString gives them; NULL likewise.
const char *status_string(StatusFamily family, int status);

// Finds a status of any family by its name.
bool status_parse(const char *name, StatusFamily *family, int *status);

// Success is no failure, and neither is a query's "not ready".
bool status_is_failure(StatusFamily family, int status);
