// Writes random kernels in PTX, in which a few threads pass variables to each other through flags,
// fences and barriers, and often leave a piece out.
#pragma once

#include <glib.h>

enum { BLOCKS = 3, THREADS = 96, FLAGS = 3, GLOBAL_VARIABLES = 3, VARIABLE_BYTES = 8 };

// The kernel is called `random`. Its parameters point to a word for each thread's own use, to the
// flags, and to each global variable. It also has one shared variable. The caller frees the text.
char *random_kernel(GRand *random);
