// Reads the fields of the debugger's messages, in either process. What is missing reads as zero,
// and UINT64_MAX goes as -1.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

static inline uint64_t number_in(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static inline bool flag_in(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static inline const char *string_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}
