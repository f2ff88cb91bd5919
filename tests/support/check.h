// cmocka, with the headers that it needs, and assertions that show what they saw when they fail.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "support/program.h"

// Opens a test that keeps no state between its parts.
#define TEST(name) static void name(G_GNUC_UNUSED void **state)

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
#define assert_same_lines(actual, expected) check_same_lines(actual, expected, __FILE__, __LINE__)
#define assert_status(invocation, status) check_status(invocation, status, __FILE__, __LINE__)
#define assert_no_error(error) check_no_error(error, __FILE__, __LINE__)

// assert_json_text(run->json, "calls.0.api", "cudaMalloc");
#define assert_json_text(root, path, text) assert_string_equal(json_text_at(root, path), text)
#define assert_json_int(root, path, number) assert_int_equal(json_int_at(root, path), number)

// A path is keys and indices joined by dots. json_at returns NULL where there is nothing; the
// others fail the test unless there is a value of their type. `root` owns what they return.
json_t *json_at(json_t *root, const char *path);
const char *json_text_at(json_t *root, const char *path);
json_int_t json_int_at(json_t *root, const char *path);
bool json_bool_at(json_t *root, const char *path);
size_t json_size_at(json_t *root, const char *path);

// The first group of each match, where ^ and $ match at each line. The caller frees the vector.
GStrv regex_captures(const char *pattern, const char *text);

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);
void check_same_lines(const char *actual, const char *expected, const char *file, int line);
void check_status(const Invocation *invocation, int status, const char *file, int line);
void check_no_error(const GError *error, const char *file, int line);
