// Stages a job's files for nvcc. nvcc hands paths to a shell and writes them into PTX, so a `$`
// or a quote in one breaks the build. It therefore sees only plain paths in a scratch folder, and
// whatever comes back from it is translated to the user's names:
//
//     source-N/NAME.cu   a copy of source N, with the extras beside it
//     folder-N           a link to that source's own folder, for what it includes
//     lib/               links that make any layout of toolkit look like the usual one
//     host.flags         the host compiler's options, in a file that no shell reads
//     tmp/  work/        nvcc's temporary files; its folder, if the job has none
#pragma once

#include "run/build/job.h"

// Fills `scratch`, and adds nvcc's arguments: the sources, `flags`, and where to find the rest.
bool stage_lay_out(const BuildJob *job, const char *scratch, GStrv flags, GStrvBuilder *arguments,
                   GError **error);

// Returns `text` with the user's name for each path that was laid out in `scratch`, which may be
// gone by now. The caller frees it.
char *stage_translate(const GPtrArray *sources, const char *scratch, const char *text);

// Whether a path that the compiler saw is one of the user's files. `scratch` may be NULL.
bool stage_is_user_file(const Toolkit *toolkit, const char *scratch, const char *path);
