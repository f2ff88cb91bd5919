// A verification as JUnit XML: a suite for each lesson, and a test case for each check.
#pragma once

#include "course/verify/verification.h"

// Makes the folders above `path` too.
bool junit_write(const Verification *verification, const char *path, GError **error);
