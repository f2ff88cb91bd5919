#include "run/build/gpu.h"

#include <dlfcn.h>
#include <stdbool.h>

#include "run/result/error.h"
#include "wire/status.h"

// From the driver's CUdevice_attribute.
enum { COMPUTE_CAPABILITY_MAJOR = 75, COMPUTE_CAPABILITY_MINOR = 76 };

enum { NAME_BYTES = 256 };

typedef struct {
    Gpu gpu;
    char name[NAME_BYTES];
    const char *problem; // NULL if the GPU works
} GpuQuery;

// Returns the driver's status.
static int describe_first_device(void *driver, GpuQuery *query) {
    int (*init)(unsigned) = dlsym(driver, "cuInit");
    int (*get_version)(int *) = dlsym(driver, "cuDriverGetVersion");
    int (*get_device)(int *, int) = dlsym(driver, "cuDeviceGet");
    int (*get_name)(char *, int, int) = dlsym(driver, "cuDeviceGetName");
    int (*get_memory)(uint64_t *, int) = dlsym(driver, "cuDeviceTotalMem_v2");
    int (*get_attribute)(unsigned *, int, int) = dlsym(driver, "cuDeviceGetAttribute");

    int device = 0;
    int status = init(0);
    if (status == 0)
        status = get_device(&device, 0);
    if (status != 0)
        return status;

    Gpu *gpu = &query->gpu;
    int version = 0; // 12040 is 12.4
    get_version(&version);
    *gpu = (Gpu){
        .name = query->name, .driver_major = version / 1000, .driver_minor = version % 1000 / 10};
    get_name(query->name, sizeof query->name, device);
    get_memory(&gpu->memory_bytes, device);
    get_attribute(&gpu->major, COMPUTE_CAPABILITY_MAJOR, device);
    return get_attribute(&gpu->minor, COMPUTE_CAPABILITY_MINOR, device);
}

// The driver stays loaded, as it cannot safely be unloaded. It holds no context, and so none of
// the GPU's memory.
static void *query_driver(void *data) {
    GpuQuery *query = data;
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!driver) {
        query->problem = "NVIDIA's driver is not installed (there is no libcuda.so.1).";
        return query;
    }
    const int status = describe_first_device(driver, query);
    if (status != 0) {
        const char *words = status_string(STATUS_DRIVER, status);
        query->problem = g_strdup_printf("NVIDIA's driver offers no GPU: %s (status %d).",
                                         words ? words : "unknown error", status);
    }
    return query;
}

const Gpu *gpu_find(GError **error) {
    static GOnce once = G_ONCE_INIT;
    static GpuQuery cached;
    const GpuQuery *query = g_once(&once, query_driver, &cached);
    if (query->problem) {
        g_set_error_literal(error, RUN_ERROR, RUN_ERROR_NO_GPU, query->problem);
        return NULL;
    }
    return &query->gpu;
}
