// The CUDA toolkit that builds the programs.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { TOOLKIT_OLDEST_MAJOR = 12 };

typedef struct {
    char *nvcc;    // an absolute path
    char *version; // "13.0.88"
    unsigned major;
    unsigned minor;
    char *include_folder;
    char *library_folder; // where libcudart is
    bool has_cublas;      // its header and its library
    char *fingerprint;    // changes when nvcc, its libraries or the host compiler do
} Toolkit;

// Returns the first nvcc of CUDA 12.0 or later among $CUDALAB_NVCC, PATH, $CUDA_HOME,
// /usr/local/cuda and $XDG_DATA_HOME/cudalab/cuda. The error names those that were too old. nvcc is
// started only the first time that it is seen.
Toolkit *toolkit_find(GError **error);

void toolkit_free(Toolkit *toolkit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolkit, toolkit_free)
