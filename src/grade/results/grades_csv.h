// grades.csv: a row for each student. A score that is under review is left empty.
#pragma once

#include <stdio.h>

#include "grade/results/student_result.h"

void grades_csv_write_header(FILE *stream, const Assignment *assignment);
void grades_csv_write_row(FILE *stream, const StudentResult *result);

// Whether there is a file at `path` that is no such table, even as a spreadsheet would save one.
bool grades_csv_is_foreign(const char *path);
