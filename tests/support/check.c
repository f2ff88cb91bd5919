#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line) {
    if (text && (strstr(text, part) != NULL) == wanted)
        return;
    g_printerr("expected %s\"%s\" in:\n%s\n", wanted ? "" : "no ", part, text ? text : "NULL");
    _fail(file, line);
}

// Shows only the first line that differs, as the texts may be long.
void check_same_lines(const char *actual, const char *expected, const char *file, int line) {
    size_t start = 0;
    for (size_t at = 0; actual[at] == expected[at]; at++) {
        if (actual[at] == '\0')
            return;
        start = actual[at] == '\n' ? at + 1 : start;
    }
    g_printerr("expected: %.*s\n     got: %.*s\n", (int)strcspn(expected + start, "\n"),
               expected + start, (int)strcspn(actual + start, "\n"), actual + start);
    _fail(file, line);
}

void check_status(const Invocation *invocation, int status, const char *file, int line) {
    if (invocation->status == status)
        return;
    g_printerr("expected status %d, got %d\n--- stdout\n%s\n--- stderr\n%s\n", status,
               invocation->status, invocation->out, invocation->err);
    _fail(file, line);
}

void check_no_error(const GError *error, const char *file, int line) {
    if (!error)
        return;
    g_printerr("unexpected error: %s\n", error->message);
    _fail(file, line);
}

json_t *json_at(json_t *root, const char *path) {
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    json_t *value = root;
    for (char **key = keys; *key; key++)
        value = json_is_array(value) ? json_array_get(value, strtoul(*key, NULL, 10))
                                     : json_object_get(value, *key);
    return value;
}

static json_t *require(json_t *root, const char *path, bool found, const char *type) {
    if (!found) {
        json_dumpf(root, stderr, JSON_INDENT(2));
        fail_msg("expected %s at \"%s\"", type, path);
    }
    return json_at(root, path);
}

const char *json_text_at(json_t *root, const char *path) {
    return json_string_value(require(root, path, json_is_string(json_at(root, path)), "a string"));
}

json_int_t json_int_at(json_t *root, const char *path) {
    return json_integer_value(
        require(root, path, json_is_integer(json_at(root, path)), "an integer"));
}

bool json_bool_at(json_t *root, const char *path) {
    return json_is_true(require(root, path, json_is_boolean(json_at(root, path)), "a boolean"));
}

size_t json_size_at(json_t *root, const char *path) {
    return json_array_size(require(root, path, json_is_array(json_at(root, path)), "an array"));
}

GStrv regex_captures(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *found = g_ptr_array_new();
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    g_ptr_array_add(found, NULL);
    return (GStrv)g_ptr_array_free(found, false);
}
