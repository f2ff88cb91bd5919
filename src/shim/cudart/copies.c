// The runtime's copies and fills, in one and two dimensions and through symbols.
#include "shim/core/copy.h"
#include "shim/cudart/runtime.h"

Status cudaMemcpy(void *to, const void *from, size_t size, CopyKind kind) {
    return DEVICE_CALL(copy_bytes(to, from, size, kind, sync_mode_blocking()));
}
PER_THREAD_VARIANT(cudaMemcpy, _ptds);

Status cudaMemcpyAsync(void *to, const void *from, size_t size, CopyKind kind, void *stream) {
    return DEVICE_CALL(copy_bytes(to, from, size, kind, sync_mode_async(stream)));
}
PER_THREAD_VARIANT(cudaMemcpyAsync, _ptsz);

static Status copy_to_peer(void *to, int to_ordinal, const void *from, int from_ordinal,
                           size_t size, SyncMode mode) {
    return to_ordinal == 0 && from_ordinal == 0
               ? copy_bytes(to, from, size, COPY_DEVICE_TO_DEVICE, mode)
               : cudaErrorInvalidDevice;
}

Status cudaMemcpyPeer(void *to, int to_ordinal, const void *from, int from_ordinal, size_t size) {
    return DEVICE_CALL(
        copy_to_peer(to, to_ordinal, from, from_ordinal, size, sync_mode_blocking()));
}

Status cudaMemcpyPeerAsync(void *to, int to_ordinal, const void *from, int from_ordinal,
                           size_t size, void *stream) {
    return DEVICE_CALL(
        copy_to_peer(to, to_ordinal, from, from_ordinal, size, sync_mode_async(stream)));
}

static Rows rows_at(const void *pointer, size_t pitch, size_t width, size_t height) {
    return (Rows){(uint64_t)pointer, width, pitch, height};
}

Status cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                    size_t height, CopyKind kind) {
    return DEVICE_CALL(copy_rows(rows_at(to, to_pitch, width, height),
                                 rows_at(from, from_pitch, width, height), kind,
                                 sync_mode_blocking()));
}
PER_THREAD_VARIANT(cudaMemcpy2D, _ptds);

Status cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, CopyKind kind, void *stream) {
    return DEVICE_CALL(copy_rows(rows_at(to, to_pitch, width, height),
                                 rows_at(from, from_pitch, width, height), kind,
                                 sync_mode_async(stream)));
}
PER_THREAD_VARIANT(cudaMemcpy2DAsync, _ptsz);

Status cudaMemset2D(void *to, size_t pitch, uint32_t value, size_t width, size_t height) {
    return DEVICE_CALL(
        copy_fill(rows_at(to, pitch, width, height), value, 1, sync_mode_blocking()));
}
PER_THREAD_VARIANT(cudaMemset2D, _ptds);

Status cudaMemset2DAsync(void *to, size_t pitch, uint32_t value, size_t width, size_t height,
                         void *stream) {
    return DEVICE_CALL(
        copy_fill(rows_at(to, pitch, width, height), value, 1, sync_mode_async(stream)));
}
PER_THREAD_VARIANT(cudaMemset2DAsync, _ptsz);

Status cudaMemset(void *to, uint32_t value, size_t size) {
    return cudaMemset2D(to, size, value, size, 1);
}
PER_THREAD_VARIANT(cudaMemset, _ptds);

Status cudaMemsetAsync(void *to, uint32_t value, size_t size, void *stream) {
    return cudaMemset2DAsync(to, size, value, size, 1, stream);
}
PER_THREAD_VARIANT(cudaMemsetAsync, _ptsz);

static Status refuse_symbol(const void *symbol) {
    return shim_refuse(cudaErrorInvalidSymbol, MISUSE_SYMBOL, ACCESS_READ, (uint64_t)symbol, 0);
}

// `role` is what happens to the symbol.
static Status copy_symbol(const void *symbol, AccessKind role, const void *other, size_t size,
                          size_t offset, CopyKind kind, SyncMode mode) {
    if (size == 0)
        return cudaSuccess;
    const Region *region = runtime_find_variable(symbol);
    if (!region)
        return refuse_symbol(symbol);
    const uint64_t address = region->address + offset;
    if (!region_holds(region, address, size))
        return shim_refuse(cudaErrorInvalidValue, MISUSE_RANGE, role, address, size);
    if (kind == COPY_HOST_TO_HOST ||
        kind == (role == ACCESS_WRITE ? COPY_DEVICE_TO_HOST : COPY_HOST_TO_DEVICE))
        return cudaErrorInvalidMemcpyDirection;
    if (role == ACCESS_WRITE)
        return copy_bytes((void *)address, other, size, kind, mode);
    return copy_bytes(other, (void *)address, size, kind, mode);
}

Status cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                          CopyKind kind) {
    return DEVICE_CALL(
        copy_symbol(symbol, ACCESS_WRITE, from, size, offset, kind, sync_mode_blocking()));
}
PER_THREAD_VARIANT(cudaMemcpyToSymbol, _ptds);

Status cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size, size_t offset,
                               CopyKind kind, void *stream) {
    return DEVICE_CALL(
        copy_symbol(symbol, ACCESS_WRITE, from, size, offset, kind, sync_mode_async(stream)));
}
PER_THREAD_VARIANT(cudaMemcpyToSymbolAsync, _ptsz);

Status cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                            CopyKind kind) {
    return DEVICE_CALL(
        copy_symbol(symbol, ACCESS_READ, to, size, offset, kind, sync_mode_blocking()));
}
PER_THREAD_VARIANT(cudaMemcpyFromSymbol, _ptds);

Status cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                 CopyKind kind, void *stream) {
    return DEVICE_CALL(
        copy_symbol(symbol, ACCESS_READ, to, size, offset, kind, sync_mode_async(stream)));
}
PER_THREAD_VARIANT(cudaMemcpyFromSymbolAsync, _ptsz);

static Status get_symbol(const void *symbol, uint64_t *result, bool address) {
    const Region *region = runtime_find_variable(symbol);
    return region ? SET_RESULT(result, address ? region->address : region->size)
                  : refuse_symbol(symbol);
}

Status cudaGetSymbolAddress(uint64_t *address, const void *symbol) {
    return DEVICE_CALL(get_symbol(symbol, address, true));
}

Status cudaGetSymbolSize(uint64_t *size, const void *symbol) {
    return DEVICE_CALL(get_symbol(symbol, size, false));
}
