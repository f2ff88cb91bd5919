#include "wire/shared_counters.h"

#include <glib.h>
#include <sys/mman.h>

SharedCounters *shared_counters;

__attribute__((constructor)) static void map_counters(void) {
    shared_counters = mmap(NULL, sizeof *shared_counters, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared_counters == MAP_FAILED)
        g_error("cudalab cannot trace this program: there is no memory left");
}
