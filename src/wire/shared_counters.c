#include "wire/shared_counters.h"

#include <glib.h>
#include <sys/mman.h>

Ledger *ledger;

__attribute__((constructor)) static void open_ledger(void) {
    ledger = mmap(NULL, sizeof *ledger, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (ledger == MAP_FAILED)
        g_error("cudalab cannot trace this program: there is no memory left");
}
