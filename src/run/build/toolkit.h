// The CUDA toolkit that builds the programs.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { TOOLKIT_OLDEST_MAJOR = 12 };

typedef struct {
    char *nvcc;    // an absolute path
    char *root;    // the folder above the real nvcc's, where `nvcc` may be a script that calls it
    char *version; // "13.0.88"
    unsigned major;
    unsigned minor;
    char *include_folder;
    char *library_folder; // where libcudart is
    bool has_cublas;      // its header and its library
    char *fingerprint;    // changes when nvcc, its libraries or the host compiler do
} Toolkit;

// Returns $CUDALAB_NVCC if that is set, or else the first nvcc of CUDA 12.0 or later in PATH,
// $CUDA_HOME, /usr/local/cuda and $XDG_DATA_HOME/cudalab/cuda. The error says what was wrong with
// each that was passed over. An nvcc is started only the first time that it is seen.
Toolkit *toolkit_find(GError **error);

// Whether it is a distribution's package, whose libraries lie among the system's.
bool toolkit_is_system_package(const Toolkit *toolkit);

// Whether a file is the toolkit's, the host compiler's or the system's, and so none of the user's.
bool toolkit_provides(const Toolkit *toolkit, const char *path);

void toolkit_free(Toolkit *toolkit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolkit, toolkit_free)
