// The files with which clangd reads a workspace's programs as CUDA, whichever toolkit there is.
#pragma once

#include <glib.h>

// Returns a table from each file's name within the workspace to its text. The caller frees it.
GHashTable *clangd_files(void);
