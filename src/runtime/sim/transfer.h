// Work on blocks of memory that runs no kernel of the program's: copies, fills, and the accesses of
// a library. Callers have checked the bounds.
#pragma once

#include "sim/hooks.h"

// Rows of bytes at an address, on the device or on the host.
typedef struct {
    uint64_t address;
    uint64_t width;
    uint64_t pitch;
    uint64_t height;
} Rows;

// Who asked for the work.
typedef struct {
    const char *api;
    HostSite site;
} Caller;

static inline Rows rows_flat(uint64_t address, uint64_t size) {
    return (Rows){address, size, size, 1};
}

// From the first byte to the last; UINT64_MAX if that overflows.
uint64_t rows_span(Rows rows);

// Where the rows' bytes lie in this process.
uint8_t *rows_data(Rows rows);

void transfer_copy(Rows to, Rows from, Caller caller);

// Repeats the low `element_size` bytes of `value`.
void transfer_fill(Rows to, uint32_t value, uint32_t element_size, Caller caller);

// Announces that a library is about to use, or to set, the values in the rows.
void transfer_note_read(Rows rows, Caller caller);
void transfer_note_write(Rows rows, Caller caller);
