// The wire's counts. They lie in memory that a fork shares, so that the numbers of sites and
// findings stay unique among a program's processes, and its calls are counted once.
#pragma once

#include <stdatomic.h>
#include <stdint.h>

enum { LEDGER_SITES = 1 << 16 };

typedef struct {
    _Atomic uint64_t calls;
    _Atomic uint64_t late_failures;
    _Atomic uint32_t findings;
    _Atomic uint64_t sites[LEDGER_SITES]; // an open hash set of backtraces; 0 is a free slot
    atomic_bool sent[LEDGER_SITES];
} Ledger;

// Set as the library is loaded.
extern __attribute__((visibility("hidden"))) Ledger *ledger;
