// The kinds and severities of finding, which both processes share.
#pragma once

#include <stdbool.h>

typedef enum {
#define FINDING_KIND(constant, name, title, meaning, repair) FINDING_##constant,
#include "wire/finding_kinds.def"
#undef FINDING_KIND
    FINDING_KIND_COUNT
} FindingKind;

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING } Severity;

// Both processes make findings about a graph's dead host memory.
#define GRAPH_BUFFER_REPAIR                                                                       \
    "A graph keeps the address, not the bytes, and copies at every launch. Use host memory that " \
    "lasts until the last launch has finished, best from cudaMallocHost."

// The strings are static.
const char *finding_kind_name(FindingKind kind);
const char *finding_kind_title(FindingKind kind);
const char *finding_kind_meaning(FindingKind kind);
const char *finding_kind_repair(FindingKind kind);
bool finding_kind_parse(const char *name, FindingKind *kind);
const char *severity_name(Severity severity);
