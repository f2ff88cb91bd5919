// The nvcc flags that a submission may ask for. Many others name a file to read or write, or a
// program to run.
#pragma once

#include <glib.h>

// The words of a source's "// nvcc:" line. The caller frees them.
GStrv flags_asked_for(const char *name, const char *source, GError **error);

// Returns the first of `flags` that is neither allowed nor one of the lesson's `own`; or NULL. If
// it is the flag's value that is refused, that follows: "-Xcompiler -pedantic". The caller frees
// it.
char *flags_first_refused(GStrv flags, GStrv own);
