#include "shim/cudart/pools.h"

#include <string.h>

#include "shim/core/allocation.h"
#include "shim/cudart/runtime.h"

// cudaMemPoolAttr. The first three, which allow kinds of reuse, are ints.
typedef enum {
    FIRST_REUSE = 1,
    RELEASE_THRESHOLD = 4,
    RESERVED,
    MOST_RESERVED,
    USED,
    MOST_USED,
    POOL_ATTRIBUTES,
} PoolAttribute;

// A pool takes memory from the device in pieces of this size.
enum { RESERVATION = 32 << 20 };

// It is never freed, since its allocations may outlive it.
typedef struct {
    uint64_t attributes[POOL_ATTRIBUTES];
} Pool;

typedef struct {
    Pool *pool;
    uint64_t size;
} PoolAllocation;

static struct {
    GHashTable *live;
    GHashTable *allocations; // by address
    Pool *standard;
    Pool *current;
} pools;

static Pool *pool_new(void) {
    Pool *pool = g_new0(Pool, 1);
    for (int reuse = FIRST_REUSE; reuse < RELEASE_THRESHOLD; reuse++)
        pool->attributes[reuse] = true;
    g_hash_table_add(pools.live, pool);
    return pool;
}

__attribute__((constructor)) static void make_tables(void) {
    pools.live = g_hash_table_new(NULL, NULL);
    pools.allocations = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    pools.current = pools.standard = pool_new();
}

// Gives back to the device what is neither in use nor to be kept.
static Status trim(Pool *pool, uint64_t kept) {
    uint64_t *values = pool->attributes;
    values[RESERVED] = round_up(MAX(values[USED], MIN(values[RESERVED], kept)), RESERVATION);
    return cudaSuccess;
}

static Status allocate(void **pointer, size_t size, Pool *pool, void *stream) {
    const Status status = allocation_new_in_order(pointer, size, queue_from_handle(stream));
    if (status != cudaSuccess || size == 0)
        return status;
    g_hash_table_insert(pools.allocations, *pointer,
                        g_memdup2(&(PoolAllocation){pool, size}, sizeof(PoolAllocation)));
    uint64_t *values = pool->attributes;
    values[USED] += size;
    trim(pool, UINT64_MAX);
    values[MOST_USED] = MAX(values[MOST_USED], values[USED]);
    values[MOST_RESERVED] = MAX(values[MOST_RESERVED], values[RESERVED]);
    return cudaSuccess;
}

Status pools_note_free(const void *pointer, Status status) {
    const PoolAllocation *allocation = g_hash_table_lookup(pools.allocations, pointer);
    if (allocation && status == cudaSuccess) {
        allocation->pool->attributes[USED] -= allocation->size;
        trim(allocation->pool, allocation->pool->attributes[RELEASE_THRESHOLD]);
        g_hash_table_remove(pools.allocations, pointer);
    }
    return status;
}

// The body of an entry point that names a pool.
#define POOL_CALL(pool, work) \
    DEVICE_CALL(g_hash_table_contains(pools.live, pool) ? (work) : cudaErrorInvalidValue)

Status cudaMallocAsync(void **pointer, size_t size, void *stream) {
    return RUNTIME_CALL(allocate(pointer, size, pools.current, stream));
}
PER_THREAD_VARIANT(cudaMallocAsync, _ptsz);

Status cudaMallocFromPoolAsync(void **pointer, size_t size, Pool *pool, void *stream) {
    return POOL_CALL(pool, allocate(pointer, size, pool, stream));
}
PER_THREAD_VARIANT(cudaMallocFromPoolAsync, _ptsz);

Status cudaDeviceGetDefaultMemPool(Pool **pool, int ordinal) {
    return DEVICE_CALL(ordinal == 0 ? SET_RESULT(pool, pools.standard) : cudaErrorInvalidDevice);
}

Status cudaDeviceGetMemPool(Pool **pool, int ordinal) {
    return DEVICE_CALL(ordinal == 0 ? SET_RESULT(pool, pools.current) : cudaErrorInvalidValue);
}

Status cudaDeviceSetMemPool(int ordinal, Pool *pool) {
    return POOL_CALL(pool,
                     ordinal == 0 ? (pools.current = pool, cudaSuccess) : cudaErrorInvalidValue);
}

// The start of cudaMemPoolProps.
typedef struct {
    int kind;
    int handle_kinds;
    int location;
    int ordinal;
} PoolProperties;

static Status create(Pool **pool, const PoolProperties *properties) {
    enum { PINNED = 1, ON_DEVICE = 1 };
    if (!properties || properties->kind < PINNED || properties->location < ON_DEVICE)
        return cudaErrorInvalidValue;
    if (properties->kind != PINNED || properties->location != ON_DEVICE)
        shim_unsupported("pools of host or managed memory");
    return properties->ordinal == 0 ? SET_RESULT(pool, pool_new()) : cudaErrorInvalidValue;
}

Status cudaMemPoolCreate(Pool **pool, const PoolProperties *properties) {
    return DEVICE_CALL(create(pool, properties));
}

static Status destroy(Pool *pool) {
    if (pool == pools.standard)
        return shim_explain(cudaErrorInvalidValue, "the default pool cannot be destroyed");
    if (pool == pools.current)
        pools.current = pools.standard;
    g_hash_table_remove(pools.live, pool);
    return cudaSuccess;
}

Status cudaMemPoolDestroy(Pool *pool) {
    return POOL_CALL(pool, destroy(pool));
}

Status cudaMemPoolTrimTo(Pool *pool, size_t kept) {
    return POOL_CALL(pool, trim(pool, kept));
}

// 0 if there is no such attribute.
static size_t size_of(PoolAttribute attribute) {
    if (attribute < FIRST_REUSE || attribute >= POOL_ATTRIBUTES)
        return 0;
    return attribute < RELEASE_THRESHOLD ? sizeof(int) : sizeof(uint64_t);
}

static Status get_attribute(const Pool *pool, PoolAttribute attribute, void *value) {
    if (!value || size_of(attribute) == 0)
        return cudaErrorInvalidValue;
    memcpy(value, &pool->attributes[attribute], size_of(attribute));
    return cudaSuccess;
}

// A high-water mark can only be reset, to the present level.
static Status set_attribute(Pool *pool, PoolAttribute attribute, const void *value) {
    if (!value || size_of(attribute) == 0 || attribute == RESERVED || attribute == USED)
        return cudaErrorInvalidValue;
    uint64_t number = 0;
    memcpy(&number, value, size_of(attribute));
    const bool is_mark = attribute > RELEASE_THRESHOLD;
    if (is_mark && number != 0)
        return cudaErrorInvalidValue;
    pool->attributes[attribute] = is_mark ? pool->attributes[attribute - 1] : number;
    return cudaSuccess;
}

Status cudaMemPoolGetAttribute(const Pool *pool, PoolAttribute attribute, void *value) {
    return POOL_CALL(pool, get_attribute(pool, attribute, value));
}

Status cudaMemPoolSetAttribute(Pool *pool, PoolAttribute attribute, const void *value) {
    return POOL_CALL(pool, set_attribute(pool, attribute, value));
}
