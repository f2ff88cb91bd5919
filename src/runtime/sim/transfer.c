#include "sim/transfer.h"

#include <string.h>

#include "sim/device.h"
#include "sim/h100.h"

uint64_t rows_span(Rows rows) {
    uint64_t span = 0;
    if (rows.width == 0 || rows.height == 0)
        return 0;
    if (__builtin_mul_overflow(rows.pitch, rows.height - 1, &span) ||
        __builtin_add_overflow(span, rows.width, &span))
        return UINT64_MAX;
    return span;
}

static Extent extent_of(Rows rows) {
    Region *region = memory_find(rows.address, rows_span(rows));
    return (Extent){region, region ? rows.address - region->address : 0, rows.width, rows.pitch, rows.height};
}

uint8_t *rows_data(Rows rows) {
    const Extent extent = extent_of(rows);
    return extent.region ? extent.region->data + extent.offset : (uint8_t *)rows.address;
}

static void announce(Transfer transfer, Rows rows) {
    ANNOUNCE(transfer, &transfer);
    device.nanoseconds += 1 + rows.width * rows.height / H100_BYTES_PER_NANOSECOND;
}

void transfer_copy(Rows to, Rows from, Caller caller) {
    announce((Transfer){TRANSFER_COPY, extent_of(from), extent_of(to), caller.api, caller.site}, to);
    uint8_t *target = rows_data(to);
    const uint8_t *source = rows_data(from);
    for (uint64_t row = 0; row < to.height; row++)
        memmove(target + row * to.pitch, source + row * from.pitch, to.width);
}

void transfer_fill(Rows to, uint32_t value, uint32_t element_size, Caller caller) {
    transfer_note_write(to, caller);
    uint8_t *target = rows_data(to);
    for (uint64_t row = 0; row < to.height; row++, target += to.pitch) {
        if (element_size == 1)
            memset(target, (uint8_t)value, to.width);
        else
            for (uint64_t at = 0; at < to.width; at += element_size)
                memcpy(target + at, &value, element_size);
    }
}

void transfer_note_read(Rows rows, Caller caller) {
    announce((Transfer){TRANSFER_COMPUTE, .read = extent_of(rows), .api = caller.api, .site = caller.site}, rows);
}

void transfer_note_write(Rows rows, Caller caller) {
    announce((Transfer){TRANSFER_COMPUTE, .written = extent_of(rows), .api = caller.api, .site = caller.site}, rows);
}
