// grades.csv: a row for each student. A score that is under review is left empty.
#pragma once

#include <stdio.h>

#include "grade/results/card.h"

void table_write_head(FILE *stream, const Assignment *assignment);
void table_write_row(FILE *stream, const Card *card);

// Whether there is a file at `path` that is no such table, even as a spreadsheet would save one.
bool table_is_foreign(const char *path);
