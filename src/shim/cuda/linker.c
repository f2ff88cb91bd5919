// The driver's just-in-time compiler and linker. What they give back is PTX still, in a fatbin.
#include <string.h>

#include "ptx/fatbin.h"
#include "shim/core/image.h"
#include "shim/cuda/driver.h"
#include "sim/base/h100.h"

// CUjit_option and CUjitInputType.
enum { OPTION_WALL_TIME = 2, OPTION_INFO_LOG = 3, OPTION_ERROR_LOG = 5 };
enum { INPUT_PTX = 1, INPUT_FATBIN = 2 };

// The program's arrays, which also receive the results. Each log's size is the option after it.
typedef struct {
    uint32_t count;
    const int *keys;
    void **values;
} JitOptions;

typedef struct {
    JitOptions options;
    GByteArray *fatbin;
} Linker;

static GSList *linkers;

static void **find_option(JitOptions options, int key) {
    for (uint32_t i = 0; options.keys && options.values && i < options.count; i++)
        if (options.keys[i] == key)
            return &options.values[i];
    return NULL;
}

static void write_log(JitOptions options, int key, const char *text) {
    void **buffer = find_option(options, key);
    void **size = find_option(options, key + 1);
    if (buffer && *buffer && size)
        g_strlcpy(*buffer, text, GPOINTER_TO_UINT(*size));
}

static void clear_results(JitOptions options) {
    write_log(options, OPTION_INFO_LOG, "");
    write_log(options, OPTION_ERROR_LOG, "");
    void **time = find_option(options, OPTION_WALL_TIME);
    if (time)
        *time = NULL;
}

static Status check_text(JitOptions options, PtxText text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(PtxModule) module = ptx_parse(text.text, text.length, &error);
    if (module)
        return cudaSuccess;
    write_log(options, OPTION_ERROR_LOG, error->message);
    return image_refuse_ptx(error);
}

static Status load(DeviceProgram **module, const char *image, JitOptions options) {
    clear_results(options);
    const Status status = image_load(module, image);
    if (status == cudaErrorInvalidPtx)
        check_text(options, (PtxText){image, strlen(image)});
    return status;
}

Status cuModuleLoadDataEx(DeviceProgram **module, const void *image, uint32_t count,
                          const int *keys, void **values) {
    return CONTEXT_CALL(load(module, image, (JitOptions){count, keys, values}));
}

static Linker *linker_new(JitOptions options) {
    clear_results(options);
    linkers =
        g_slist_prepend(linkers, g_memdup2(&(Linker){options, g_byte_array_new()}, sizeof(Linker)));
    return linkers->data;
}

Status cuLinkCreate_v2(uint32_t count, const int *keys, void **values, Linker **linker) {
    return CONTEXT_CALL(SET_RESULT(linker, linker_new((JitOptions){count, keys, values})));
}

// The body of an entry point that names a linker.
#define LINKER_CALL(linker, work) \
    CONTEXT_CALL(g_slist_find(linkers, linker) ? (work) : cudaErrorInvalidResourceHandle)

static Status add_input(Linker *linker, int kind, const char *data, size_t size) {
    if (!data || size == 0)
        return cudaErrorInvalidValue;
    g_autoptr(GArray) texts = g_array_new(FALSE, FALSE, sizeof(PtxText));
    if (kind == INPUT_PTX)
        g_array_append_vals(texts, &(PtxText){data, strnlen(data, size)}, 1);
    else if (kind != INPUT_FATBIN || !fatbin_recognise(data) ||
             fatbin_find_ptx(data, H100_ARCHITECTURE, texts) != FATBIN_HAS_PTX)
        shim_unsupported("linking anything but PTX, alone or in a fatbin that is not compressed");
    for (guint i = 0; i < texts->len; i++) {
        const Status status = check_text(linker->options, g_array_index(texts, PtxText, i));
        if (status != cudaSuccess)
            return status;
        fatbin_link(linker->fatbin, g_array_index(texts, PtxText, i));
    }
    return cudaSuccess;
}

Status cuLinkAddData_v2(Linker *linker, int kind, const void *data, size_t size) {
    return LINKER_CALL(linker, add_input(linker, kind, data, size));
}

static Status add_file(Linker *linker, int kind, const char *path) {
    g_autofree char *data = NULL;
    size_t size = 0;
    return path && g_file_get_contents(path, &data, &size, NULL)
               ? add_input(linker, kind, data, size)
               : cudaErrorFileNotFound;
}

Status cuLinkAddFile_v2(Linker *linker, int kind, const char *path) {
    return LINKER_CALL(linker, add_file(linker, kind, path));
}

static Status complete(const Linker *linker, void **image, size_t *size) {
    if (size)
        *size = linker->fatbin->len;
    return SET_RESULT(image, linker->fatbin->data);
}

Status cuLinkComplete(const Linker *linker, void **image, size_t *size) {
    return LINKER_CALL(linker, complete(linker, image, size));
}

static Status destroy(Linker *linker) {
    linkers = g_slist_remove(linkers, linker);
    g_byte_array_unref(linker->fatbin);
    g_free(linker);
    return cudaSuccess;
}

Status cuLinkDestroy(Linker *linker) {
    return LINKER_CALL(linker, destroy(linker));
}
