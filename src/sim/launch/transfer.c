#include "sim/launch/transfer.h"

#include <string.h>

#include "sim/base/h100.h"
#include "sim/core/device.h"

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
    return (Extent){region, region ? rows.address - region->address : 0, rows.width, rows.pitch,
                    rows.height};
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
    announce((Transfer){TRANSFER_COPY, extent_of(from), extent_of(to), caller}, to);
    uint8_t *target = rows_data(to);
    const uint8_t *source = rows_data(from);
    for (uint64_t row = 0; row < to.height; row++)
        memmove(target + row * to.pitch, source + row * from.pitch, to.width);
}

void transfer_fill(Rows to, uint32_t value, uint32_t element_size, Caller caller) {
    announce((Transfer){TRANSFER_COMPUTE, .written = extent_of(to), .caller = caller}, to);
    uint8_t *target = rows_data(to);
    for (uint64_t row = 0; row < to.height; row++, target += to.pitch) {
        if (element_size == 1)
            memset(target, (uint8_t)value, to.width);
        else
            for (uint64_t at = 0; at < to.width; at += element_size)
                memcpy(target + at, &value, element_size);
    }
}

// The part of a loan that lies inside its region, as offsets into the loan and into the region.
typedef struct {
    uint64_t in_loan;
    uint64_t in_region;
    uint64_t size;
} Overlap;

static Overlap overlap_of(Rows rows, const Region *region) {
    const uint64_t start = MAX(rows.address, region->address);
    const uint64_t end = MIN(rows.address + rows_span(rows), region->address + region->size);
    return (Overlap){start - rows.address, start - region->address,
                     region->data && end > start ? end - start : 0};
}

static Loan borrow_stray(Rows rows, AccessKind kind, Caller caller) {
    const Region *region = memory_nearest(rows.address);
    Stray stray = {STRAY_UNMAPPED,          FAULT_ILLEGAL_ADDRESS,   .caller = caller, .kind = kind,
                   .address = rows.address, .size = rows_span(rows), .region = region};
    if (region) {
        const int64_t offset = (int64_t)(rows.address - region->address);
        stray.cause = region->data ? STRAY_OUTSIDE : STRAY_FREED;
        if (stray.size <= H100_MEMORY && region_forgives(region, offset) &&
            region_forgives(region, offset + (int64_t)stray.size - 1))
            stray.fault = FAULT_NONE;
    }
    ANNOUNCE(stray, &stray);
    device.fault = stray.fault;
    if (!region || stray.fault)
        return (Loan){0};

    uint8_t *copy = g_malloc0(stray.size);
    const Overlap overlap = overlap_of(rows, region);
    if (overlap.size > 0)
        memcpy(copy + overlap.in_loan, region->data + overlap.in_region, overlap.size);
    return (Loan){rows, kind, copy, true, caller};
}

Loan transfer_borrow(Rows rows, AccessKind kind, Caller caller) {
    const Extent extent =
        extent_of(rows.width == rows.pitch ? rows_flat(rows.address, rows_span(rows)) : rows);
    if (device.fault)
        return (Loan){0};
    if (!extent.region)
        return borrow_stray(rows, kind, caller);
    announce((Transfer){TRANSFER_COMPUTE, kind == ACCESS_WRITE ? (Extent){0} : extent,
                        kind == ACCESS_READ ? (Extent){0} : extent, caller},
             rows);
    return (Loan){rows, kind, extent.region->data + extent.offset, false, caller};
}

void transfer_give_back(Loan *loan) {
    if (!loan->is_copy)
        return;
    Region *region = memory_nearest(loan->rows.address);
    const Overlap overlap = overlap_of(loan->rows, region);
    if (loan->kind != ACCESS_READ && overlap.size > 0) {
        const Extent written = {region, overlap.in_region, overlap.size, overlap.size, 1};
        ANNOUNCE(transfer,
                 &(Transfer){TRANSFER_COMPUTE, .written = written, .caller = loan->caller});
        memcpy(region->data + overlap.in_region, (uint8_t *)loan->data + overlap.in_loan,
               overlap.size);
    }
    g_free(loan->data);
}
