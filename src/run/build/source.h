// A request's files, read and made ready for nvcc: the sources to compile, and the extras (headers
// and data) that go beside them.
#pragma once

#include "run/result/request.h"

enum { SOURCE_LARGEST_MEGABYTES = 64 };

typedef struct {
    char *name;
    GBytes *contents;
    bool on_disk;
} SourceFile;

// Each returns an array of SourceFile. A source's text loses its byte-order mark, and becomes UTF-8
// if it was UTF-16; an extra may be data, and stays as it is.
GPtrArray *sources_read(const GPtrArray *files, GError **error);
GPtrArray *extras_read(const GPtrArray *files, GError **error);

// Adds the words of a first line "// nvcc: FLAGS", if there is one.
bool source_add_flags(const SourceFile *source, GStrvBuilder *flags, GError **error);

// Writes each extra into `folder`.
bool extras_write(const GPtrArray *extras, const char *folder, GError **error);
