// Recognises the host's pointers that C++ hides inside an object: the one to its table of virtual
// functions, and the `this` that a lambda captures.
#pragma once

#include "sim/core/grid.h"

// If the address is in the table of a class of the host's, gives its name, which the caller frees,
// and the pointer that its objects hold. Otherwise returns NULL.
char *host_vtable_class(uint64_t address, uint64_t *vtable);

// An allocation that has this pointer near its start, or NULL.
const Region *host_vtable_holder(uint64_t vtable);

// Whether the kernel is given a lambda from inside a class (or a namespace, which its name does not
// tell apart), and the address is in what one of the captured pointers points to.
bool host_object_is_captured(const Grid *grid, uint64_t address);
