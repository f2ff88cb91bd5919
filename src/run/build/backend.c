#include "run/build/backend.h"

#include "run/build/gpu.h"
#include "run/build/toolkit.h"
#include "run/process/supervisor.h"
#include "run/result/error.h"

// A GPU that the toolkit's programs cannot run on is as good as none.
static bool gpu_works(GError **error) {
    const Gpu *gpu = gpu_find(error);
    if (!gpu)
        return false;
    g_autoptr(Toolkit) toolkit = toolkit_find(NULL);
    if (!toolkit)
        return true;

    if (gpu->driver_major < toolkit->major) {
        g_set_error(error, RUN_ERROR, RUN_ERROR_NO_GPU,
                    "The driver of the %s runs CUDA up to %u.%u, and nvcc is CUDA %s: update the "
                    "driver.",
                    gpu->name, gpu->driver_major, gpu->driver_minor, toolkit->version);
        return false;
    }
    const unsigned oldest_architecture = toolkit->major >= 13 ? 75 : 50;
    if (gpu->major * 10 + gpu->minor < oldest_architecture) {
        g_set_error(error, RUN_ERROR, RUN_ERROR_NO_GPU,
                    "The %s is sm_%u%u, and CUDA %s builds only for sm_%u and later.", gpu->name,
                    gpu->major, gpu->minor, toolkit->version, oldest_architecture);
        return false;
    }
    return true;
}

bool backend_resolve(Backend wanted, Backend *backend, GError **error) {
    g_autoptr(GError) problem = NULL;
    *backend = wanted != BACKEND_SIM && gpu_works(&problem) ? BACKEND_GPU : BACKEND_SIM;
    if (wanted == BACKEND_GPU && problem) {
        g_set_error(error, RUN_ERROR, RUN_ERROR_NO_GPU,
                    "There is no GPU to run on. %s Use --backend sim to run on the simulator.",
                    problem->message);
        return false;
    }
    return true;
}

// The first of the supervisor, the tracer and the shims that a folder lacks, or NULL.
static const char *missing_part(const char *folder) {
    static const char *const parts[] = {SUPERVISOR_PROGRAM, TRACER_LIBRARY, SHIM_FOLDER};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *path = g_build_filename(folder, parts[i], NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return parts[i];
    }
    return NULL;
}

static char *expected_runtime_folder(void) {
    const char *named = g_getenv("CUDALAB_RUNTIME_DIR");
    if (named && *named)
        return g_canonicalize_filename(named, NULL);

    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(executable ? executable : ".");
    g_autofree char *built = g_canonicalize_filename(RUNTIME_DIR, folder);
    return g_file_test(built, G_FILE_TEST_IS_DIR)
               ? g_steal_pointer(&built)
               : g_canonicalize_filename("../" RUNTIME_DIR, folder);
}

char *backend_runtime_folder(GError **error) {
    g_autofree char *folder = expected_runtime_folder();
    const char *missing = missing_part(folder);
    if (missing) {
        g_set_error(
            error, RUN_ERROR, RUN_ERROR_NO_RUNTIME,
            "A part of cudalab is missing: %s should hold %s. Build or install cudalab again.",
            folder, missing);
        return NULL;
    }
    return g_steal_pointer(&folder);
}
