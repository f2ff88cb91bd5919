// A libcuda.so.1 that can only describe a GPU: the one in $PRETEND_GPU, which holds cuInit's
// status, the driver's version and the compute capability, as in "0 13000 90".
#include <stdio.h>
#include <stdlib.h>

enum { STATUS, VERSION, CAPABILITY };

static int setting(int index) {
    char *rest = getenv("PRETEND_GPU");
    long value = 0;
    for (int i = 0; rest && i <= index; i++)
        value = strtol(rest, &rest, 10);
    return (int)value;
}

#define EXPORT(name, ...)  \
    int name(__VA_ARGS__); \
    int name(__VA_ARGS__)

EXPORT(cuInit, unsigned flags) {
    return flags ? 1 : setting(STATUS);
}

EXPORT(cuDriverGetVersion, int *version) {
    *version = setting(VERSION);
    return 0;
}

EXPORT(cuDeviceGet, int *device, int ordinal) {
    *device = ordinal;
    return 0;
}

EXPORT(cuDeviceGetName, char *name, int size, int device) {
    snprintf(name, size, "Pretend GPU %d", device);
    return 0;
}

EXPORT(cuDeviceTotalMem_v2, size_t *bytes, int device) {
    *bytes = (size_t)8 << 30;
    return device;
}

EXPORT(cuDeviceGetAttribute, int *value, int attribute, int device) {
    *value = attribute == 75 ? setting(CAPABILITY) / 10 : setting(CAPABILITY) % 10;
    return device;
}
