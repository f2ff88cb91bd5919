// Pages as plain text, made-up runs, and seeded nonsense, for the tests of src/text.
#pragma once

#include "run/result/result.h"
#include "support/check.h"
#include "text/layout/page.h"

// Both compare the page as print_page writes it without colour.
#define assert_page_equal(page, expected) check_page(page, expected, true, __FILE__, __LINE__)
#define assert_page_contains(page, part) check_page(page, part, false, __FILE__, __LINE__)
void check_page(const Page *page, const char *text, bool whole, const char *file, int line);

// The caller frees these two.
char *page_text(const Page *page);

// The runs of cells that have a background, joined by |.
char *text_with_background(const Page *page, Background background);

// The first line that has `part`, which must exist.
const Line *line_with(const Page *page, const char *part);

// Fails unless every line fits the page and holds nothing that a terminal would act on.
void assert_page_is_safe(const Page *page);

// Adds a runtime call in a.cu. `api` must be static.
void add_sample_call(RunResult *run, const char *api, uint32_t line, int status);

// A run that exited with 0 and printed this.
RunResult *run_printing(const char *bytes, size_t size);

// Up to `pieces` random picks from `alphabet`, a list that ends in NULL, with a stray byte now and
// then. The caller frees it.
GString *random_text(GRand *random, const char *const *alphabet, int pieces);
