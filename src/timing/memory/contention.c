#include "timing/memory/contention.h"

#include "sim/core/warp.h"

// Returns the key's time so far. Keys that share an entry wear each other down, as in Boyer and
// Moore's majority vote, so a busy one is kept.
static double add(Contention *contention, HotSpot *table, uint64_t key, double nanoseconds) {
    HotSpot *spot = &table[key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - HOT_SPOT_BITS)];
    if (spot->wave != contention->wave || (spot->key != key && spot->nanoseconds <= nanoseconds))
        *spot = (HotSpot){key, contention->wave, 0};
    spot->nanoseconds += spot->key == key ? nanoseconds : -nanoseconds;
    contention->busiest = MAX(contention->busiest, spot->nanoseconds);
    return spot->nanoseconds;
}

// Neighbouring lines share one unit of L2. How many follows from how much faster 32 lines are than
// one address.
static uint64_t lines_in_unit(const Card *card) {
    const uint64_t lines = (uint64_t)(32 * card->atomic_turns / card->atomic_turns_in_4_kib + 0.5);
    return MAX(lines, 1);
}

void contention_add(Contention *contention, const Card *card, const Access *access,
                    uint64_t address, const RequestFootprint *footprint, bool combined) {
    const double lanes = lanes_count(access->lanes);
    const double turn = (combined ? 1 : footprint->trips) / lanes / card->atomic_turns;
    const uint64_t unit = lines_in_unit(card);
    for (uint32_t i = 0; i < footprint->line_count; i++)
        add(contention, contention->units, (address / LINE_SIZE + footprint->lines[i].index) / unit,
            footprint->lines[i].lanes * turn);

    // A floating-point sum keeps its address for longer than its unit.
    if (ptx_type_class(access->warp->instruction->type) < PTX_CLASS_FLOAT)
        return;
    if (footprint->addresses == 1)
        add(contention, contention->addresses, address, lanes / card->atomic_float_turns);
    else
        FOR_ACTIVE_LANES(lane, access->lanes)
            add(contention, contention->addresses, address + access->offsets[lane],
                1 / card->atomic_float_turns);
}

// One lane of the whole card succeeds in each round, as one lane of the warp does in the simulator.
void contention_add_retry(Contention *contention, const Card *card, uint64_t address) {
    const double round = card->retries_of_1024 / 1024;
    contention->is_retried |=
        add(contention, contention->addresses, address, round) > WARP_SIZE * round;
}

double contention_end_wave(Contention *contention) {
    const double busiest = contention->busiest;
    contention->wave++;
    contention->busiest = 0;
    return busiest;
}
