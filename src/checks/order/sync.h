// Synchronisation through memory, by the PTX memory model. A strong write (a volatile or an atomic
// one) leaves at its address what its thread has released, by a fence before it or by being a
// release itself. A strong read picks that up, and its thread knows it once it has acquired: by a
// fence after the read, or by the read being an acquire. Each step counts only within its scope.
//
// A lock needs no rule of its own: it is a read and a fence, and later a fence and a write.
#pragma once

#include "checks/order/order.h"

static inline bool is_acquire(MemoryOrder order) {
    return order == ORDER_ACQUIRE || order == ORDER_ACQUIRE_RELEASE;
}

static inline bool is_release(MemoryOrder order) {
    return order == ORDER_RELEASE || order == ORDER_ACQUIRE_RELEASE;
}

// False if the access has nothing to pick up or to release, as in any kernel without a fence.
static inline bool sync_may_matter(const Ordering *order, const Access *access) {
    return order->releases || order->current.block->clocks ||
           is_release(access->warp->instruction->memory.order);
}

// Each takes some lanes of an access that the running block makes.

void sync_read(Ordering *order, const Access *access, LaneMask lanes, bool waits);

// Whether a lane's address is a flag: a read that `waits` has picked a release up there.
bool sync_was_awaited(const Ordering *order, const Access *access, uint32_t lane);

// A read-modify-write adds to what earlier writes have released; any other write replaces that.
// Returns whether the address now holds anything.
bool sync_write(Ordering *order, const Access *access, LaneMask lanes);

// A write that releases nothing, and only ends what was there.
void sync_overwrite(Ordering *order, const Access *access);

// An mbarrier has completed a phase, so its waiters may pick up what its arrivals have released.
void sync_complete_phase(Ordering *order, const Access *access, uint32_t lane);
