// A table whose cells wrap when the page is too narrow for them.
#pragma once

#include "text/layout/page.h"

// `cells` is an array of Line, row by row. The first row is the head.
void show_table(Page *page, const GPtrArray *cells, size_t columns);
