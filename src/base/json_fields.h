// Reads one field of a JSON object. A field that is missing, or has another type, reads as zero,
// false or NULL; so does any field of a NULL object. Strings are the object's own.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

static inline json_int_t integer_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

// Jansson's integers are signed, so UINT64_MAX is written as -1.
static inline uint64_t number_in(const json_t *object, const char *key) {
    return (uint64_t)integer_in(object, key);
}

static inline double real_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static inline bool flag_in(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static inline const char *string_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}
