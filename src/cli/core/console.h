// Everything that the plain commands print goes through here, so that no text of a program, a
// lesson or a path reaches a terminal raw.
#pragma once

#include <jansson.h>

#include "text/layout/page.h"

// An empty page, as wide as standard output.
Page *console_page(void);

// These write to standard output.
void console_print(const Page *page);
void console_print_untrusted(GBytes *bytes);
void console_print_json(json_t *object);      // takes ownership of the reference
void console_print_json_line(json_t *object); // the same on one line, and at once

// Fails if anything that was printed could not be written.
bool console_flush(GError **error);

// These write to standard error; the second as "cudalab: MESSAGE".
void console_print_stderr(const Page *page);
void console_error(const char *message);

// A new JSON string, with U+FFFD for what is not UTF-8.
json_t *json_text(const char *text);

// The same for each of a list of strings.
json_t *json_texts(char *const *texts, size_t count);
json_t *json_list(const GPtrArray *texts);
