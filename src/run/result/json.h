// A RunResult as the object that `cudalab run --json` prints. docs/running.md lists its fields.
#pragma once

#include <jansson.h>

#include "run/result/result.h"

// Returns a new reference.
json_t *run_result_to_json(const RunResult *result);
