// The assignment's column in a gradebook, and how its numbers are written.
#pragma once

#include "grade/assignment/assignment.h"
#include "grade/gradebook/layout.h"

typedef struct {
    unsigned index;
    double points; // that it is out of; 0 if the gradebook does not say
    char decimal_mark;
} Column;

// `wanted` is the user's choice, or NULL. The caller puts the file's name before an error's
// message.
bool column_find(const Layout *layout, const char *wanted, const Assignment *assignment,
                 Column *column, GError **error);

// Reads a number such as "7,50" or "1,000.00", and fails for anything else.
bool column_read_number(const Column *column, const char *text, double *number);

// With two decimals. The caller frees it.
char *column_write_number(const Column *column, double number);
