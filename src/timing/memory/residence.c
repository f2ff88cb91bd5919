#include "timing/memory/residence.h"

Residence *residence_new(const Region *region) {
    const bool on_host = region->kind == REGION_PINNED || region->kind == REGION_REGISTERED;
    const bool managed = region->kind == REGION_MANAGED || region->kind == REGION_MANAGED_VARIABLE;
    const Residence residence = {
        region, on_host ? NULL : g_new0(L2Line, region->size / LINE_SIZE + 2),
        managed ? g_new0(uint8_t, region->size / MANAGED_PAGE + 1) : NULL, 0};
    return g_memdup2(&residence, sizeof residence);
}

void residence_free(Residence *residence) {
    g_free(residence->lines);
    g_free(residence->pages);
    g_free(residence);
}

double residence_move(Residence *residence, uint64_t offset, uint64_t size, PageHome home) {
    const uint64_t total = residence->region->size;
    uint64_t bytes = 0;
    for (uint64_t page = offset / MANAGED_PAGE; page * MANAGED_PAGE < MIN(offset + size, total);
         page++) {
        if (residence->pages[page] == home)
            continue;
        residence->pages[page] = (uint8_t)home;
        residence->pages_on_device += home == PAGE_ON_DEVICE ? 1 : -1;
        bytes += MIN(MANAGED_PAGE, total - page * MANAGED_PAGE);
    }
    return (double)bytes;
}
