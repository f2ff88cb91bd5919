// Runs programs through the library, on the simulator, for the tests in this folder.
#pragma once

#include "run/exec/run.h"
#include "support/check.h"
#include "support/scratch.h"

// For cmocka_run_group_tests: tells the library where the build tree's runtime is.
int use_built_runtime(void **state);

// A request for a file of programs/, under its bare name, with `scene` as its argument.
RunRequest *request_scene(const char *program, const char *scene);

// A request for one source, given as text or, with NULL, as a path.
RunRequest *request_source(const char *name, const char *text);

// These fail the test if the tool cannot do the run, and the second if it can.
RunResult *run_request(const RunRequest *request);
GError *run_refused(const RunRequest *request);
RunResult *run_scene(const char *program, const char *scene);

// Where a file of programs/ has the comment "// [mark]".
#define assert_marked(place, program, mark) check_marked(place, program, mark, __FILE__, __LINE__)
void check_marked(Place place, const char *program, const char *mark, const char *file, int line);

// That the program exited with 0, having printed exactly this.
#define assert_prints(result, text) check_prints(result, text, __FILE__, __LINE__)
void check_prints(const RunResult *result, const char *text, const char *file, int line);

// The call must be there.
const Call *call_at(const RunResult *result, guint index);
