// Places in the student's program.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// A number for a call in host code. The simulator only passes it on; 0 is none.
typedef uint32_t HostSite;

// Device code has a file and a line; host code has a site. The file's name is never freed.
typedef struct {
    const char *file;
    uint32_t line;
    HostSite site;
} SourcePlace;

static inline bool place_equal(SourcePlace a, SourcePlace b) {
    return a.line == b.line && a.site == b.site && g_strcmp0(a.file, b.file) == 0;
}
