// Reads what one of compute-sanitizer's tools has logged into findings, in the simulator's words.
#pragma once

#include "run/result/result.h"

// The user's name for a path in the log, or NULL for a file that is not theirs. The reader frees
// it.
typedef char *(*UserFileName)(const char *path, const void *user_data);

// `result` has the calls of a plain run of the same program. Returns NULL, or else why the tool did
// not do its job, which the caller frees.
char *sanitizer_log_read(const char *log, RunResult *result, UserFileName user_file_name,
                         const void *user_data);
