#include "wire/status.h"

#include <stddef.h>
#include <string.h>

typedef struct {
    const char *name;
    int number;
    const char *string;
} StatusEntry;

// Each table ends at the entry with no name.
#define STATUS(name, number, string) {#name, number, string},
static const StatusEntry runtime_statuses[] = {
#include "wire/statuses/cudart.def"
    {0}};
static const StatusEntry driver_statuses[] = {
#include "wire/statuses/cuda.def"
    {0}};
static const StatusEntry cublas_statuses[] = {
#include "wire/statuses/cublas.def"
    {0}};
#undef STATUS

static const StatusEntry *const families[] = {
    [STATUS_RUNTIME] = runtime_statuses,
    [STATUS_DRIVER] = driver_statuses,
    [STATUS_CUBLAS] = cublas_statuses,
};

// cudaErrorNotReady and CUDA_ERROR_NOT_READY.
enum { NOT_READY = 600 };

static const StatusEntry *find(StatusFamily family, int number) {
    const StatusEntry *status = families[family];
    while (status->name && status->number != number)
        status++;
    return status;
}

const char *status_name(StatusFamily family, int status) {
    return find(family, status)->name;
}

const char *status_string(StatusFamily family, int status) {
    return find(family, status)->string;
}

bool status_parse(const char *name, StatusFamily *family, int *status) {
    for (StatusFamily each = STATUS_RUNTIME; each <= STATUS_CUBLAS; each++) {
        for (const StatusEntry *entry = families[each]; entry->name; entry++) {
            if (strcmp(name, entry->name) == 0) {
                *family = each;
                *status = entry->number;
                return true;
            }
        }
    }
    return false;
}

bool status_is_failure(StatusFamily family, int status) {
    return status != 0 && (family == STATUS_CUBLAS || status != NOT_READY);
}
