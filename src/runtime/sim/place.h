// Places in the student's program.
#pragma once

#include <stdint.h>

// Stands for a call in host code. The simulator only hands it back; 0 is none.
typedef uint32_t HostSite;

// Device code has a file and a line; host code has a site. The file's name is never freed.
typedef struct {
    const char *file;
    uint32_t line;
    HostSite site;
} Place;
