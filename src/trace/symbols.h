// The source's names for kernels and device variables, by the host addresses and handles that stand
// for them. Every function is safe from any thread.
#pragma once

#include <stdint.h>

// `mangled` is copied. A handle of 0 is ignored.
void symbol_define(uint64_t handle, const char *mangled);

// Makes `handle` stand for whatever `known` does.
void symbol_alias(uint64_t handle, uint64_t known);

// NULL for an unknown handle. The name lasts as long as the program.
const char *symbol_name(uint64_t handle);
