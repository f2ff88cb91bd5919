// What `grade` prints once a class's results are written.
#pragma once

#include "grade/gradebook/gradebook.h"

// `book` has been filled in, or is NULL.
bool print_grades(const Results *results, const Gradebook *book, bool as_json, GError **error);
