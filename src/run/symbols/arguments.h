// Checks the arguments of cuLaunchKernel and similar calls against the kernel's parameters. The
// program passes only pointers, so their types are known only here, from its debug information.
#pragma once

#include "run/result/variable.h"
#include "wire/finding.h"

typedef struct {
    const char *name; // NULL if it is not known
    uint64_t number;  // from 1
    uint64_t count;   // of all the kernel's parameters
    uint64_t size;
    WireValueClass value_class;
    int64_t bits; // what it was given, as a signed integer, if it has 4 or 8 bytes
} KernelParameter;

// `slots` is the first of the pointers to the arguments, and `argument` what this parameter's one
// points to. Either may be NULL. Returns what does not fit, or NULL; the caller frees it.
char *argument_mismatch(const KernelParameter *parameter, const HostVariable *slots,
                        const HostVariable *argument, Severity *severity);
