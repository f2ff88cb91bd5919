#include "trace/route.h"

#include <dlfcn.h>
#include <glib.h>
#include <string.h>

typedef struct {
    const char *symbol;
    StatusFamily family;
} EntryPoint;

// In the order in which machine.S numbers them.
static const EntryPoint entry_points[] = {
#define ENTRY_POINT(name) {#name, STATUS_RUNTIME},
#include "wire/entry_points/cudart.def"
#undef ENTRY_POINT
#define ENTRY_POINT(name) {#name, STATUS_DRIVER},
#include "wire/entry_points/cuda.def"
#undef ENTRY_POINT
#define ENTRY_POINT(name) {#name, STATUS_CUBLAS},
#include "wire/entry_points/cublas.def"
#undef ENTRY_POINT
};

// These return no status, or only put one into words.
static const char *const unrecorded[] = {
    "cudaGetErrorName",      "cudaGetErrorString",
    "cudaCreateChannelDesc", "cuGetErrorName",
    "cuGetErrorString",      "cublasGetCudartVersion",
    "cublasGetStatusName",   "cublasGetStatusString",
    "cublasXerbla",          NULL,
};

// The first cuBLAS API, in which cublasSgemm is a function of its own and returns no status.
static bool is_legacy_cublas(const EntryPoint *entry) {
    if (entry->family != STATUS_CUBLAS)
        return false;
    g_autofree char *successor = g_strconcat(entry->symbol, "_v2", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(entry_points); i++)
        if (strcmp(entry_points[i].symbol, successor) == 0)
            return true;
    return false;
}

// CUDA's headers rename a call by its version and by the kind of default stream.
static char *source_spelling(const char *symbol) {
    static const char *const suffixes[] = {"_ptsz", "_ptds", "_v2", "_v3", "_v4", "_v5"};
    GString *api = g_string_new(symbol);
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
        g_string_replace(api, suffixes[i], "", 1);
    return g_string_free(api, false);
}

// RTLD_NEXT does not see a library that was opened with RTLD_LOCAL, as cudart opens the driver.
static void *next_definition(const char *symbol) {
    static const char *const libraries[] = {"libcuda.so.1", "libcudart.so.13", "libcudart.so.12",
                                            "libcublas.so.13", "libcublas.so.12"};
    void *function = dlsym(RTLD_NEXT, symbol);
    for (size_t i = 0; !function && i < G_N_ELEMENTS(libraries); i++) {
        void *library = dlopen(libraries[i], RTLD_LAZY | RTLD_NOLOAD);
        function = library ? dlsym(library, symbol) : NULL;
    }
    if (!function)
        g_error("the program calls %s, which none of its libraries defines", symbol);
    return function;
}

static Route *route_new(const EntryPoint *entry) {
    const char *api = source_spelling(entry->symbol);
    const bool legacy = is_legacy_cublas(entry);
    Route *route = g_new(Route, 1);
    *route = (Route){
        .function = next_definition(entry->symbol),
        .api = api,
        .family = entry->family,
        .recorded = !legacy && !g_str_has_prefix(api, "__") && !g_strv_contains(unrecorded, api),
        .signature = legacy ? NULL : signature_find(api),
        .hook = launch_hook_find(api),
    };
    return route;
}

const Route *route_find(uint32_t entry_point) {
    static Route *routes[G_N_ELEMENTS(entry_points)];
    if (g_once_init_enter(&routes[entry_point]))
        g_once_init_leave(&routes[entry_point], route_new(&entry_points[entry_point]));
    return routes[entry_point];
}
