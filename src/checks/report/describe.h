// The phrases that findings share. The caller frees each.
#pragma once

#include "sim/core/hooks.h"
#include "sim/core/kernel.h"

// "thread (188,0,0) of block (2,0,0)"
char *describe_position(Dim3 thread, Dim3 block);
char *describe_thread(const Warp *warp, uint32_t lane);

// "thread (188,0,0) of block (2,0,0) reads 4 bytes"
char *describe_access(const Warp *warp, uint32_t lane, AccessKind kind, uint64_t size);

// Like describe_access, or "cublasSgemm reads 400 bytes".
char *describe_invalid_access(const InvalidAccess *invalid);

// "a 2800-byte allocation", "the 1024-byte shared array tile". The tool puts the name of the
// finding's allocation before the first.
char *describe_region(const Region *region);

// What the source calls the variable with this symbol.
char *describe_variable(const char *symbol);

// What the source calls a kernel's parameter; NULL without -G. The kernel owns it.
const char *describe_parameter(const Kernel *kernel, uint32_t index);

// "reads". This one is static.
const char *describe_verb(AccessKind kind);

// "1 byte", "4 bytes"
char *describe_bytes(uint64_t count);
