// Functions that the simulator supplies to device code. Each runs for one thread at a time.
#pragma once

#include "sim/core/warp.h"

// The device runtime's statuses, which are cudaError_t's.
enum {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    INVALID_CONFIGURATION = 9,
    INVALID_DEVICE_FUNCTION = 98
};

typedef struct {
    Warp *warp;
    uint32_t lane;
    const GArray *arguments; // of StackVariable
} BuiltinCall;

typedef uint64_t (*Builtin)(const BuiltinCall *call);

#define BUILTIN(symbol, function) uint64_t function(const BuiltinCall *call);
#include "sim/builtins/builtins.def"
#undef BUILTIN

// NULL if there is none.
Builtin builtin_named(const char *symbol);

// The name that a student knows a function of the device runtime by. The string is never freed.
const char *builtin_source_name(const char *symbol);

// An argument that is missing, or shorter than asked for, reads as zeros.
void builtin_read_argument(const BuiltinCall *call, uint32_t index, void *to, size_t size);
uint64_t builtin_integer_argument(const BuiltinCall *call, uint32_t index);
