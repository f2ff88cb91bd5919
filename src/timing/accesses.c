#include "timing/accesses.h"

#include "timing/tally.h"

// One access, with all that is needed to measure it.
typedef struct {
    Meter *meter;
    const Card *card;
    const Access *access;
    LaunchMeasurement *launch;
    WarpMeasurement *warp;        // NULL outside the sample
    InstructionCost *instruction; // likewise, in an ordinary load or store
    uint64_t address;
} MeasuredAccess;

static void occupy(const MeasuredAccess *measured, TimeTerm term, double cycles) {
    cycles *= measured->instruction->lowered.repeats;
    measured->launch->sampled.busy[term] += cycles;
    measured->instruction->spent[term] += (float)cycles;
}

static void delay(const MeasuredAccess *measured, double cycles) {
    measured->warp->cycles += cycles;
    measured->instruction->spent[TERM_LATENCY] += (float)cycles;
}

static void await_load(const MeasuredAccess *measured, double cycles) {
    WarpMeasurement *warp = measured->warp;
    const InstructionCost *load = measured->instruction;
    const InstructionCost *last = warp->last_load;
    const bool is_fragment = load->lowered.repeats < 1; // which comes as several accesses
    if (!last || last->basic_block != load->basic_block || last > load ||
        (last == load && !is_fragment))
        for (uint32_t i = 0; i < TRACKED_DEPTHS; i++)
            warp->waits[i].cycles = 0;
    warp->last_load = load;

    const uint32_t slot = load->depth % TRACKED_DEPTHS;
    const double waited = warp->waits[slot].depth == load->depth ? warp->waits[slot].cycles : 0;
    delay(measured, MAX(cycles - waited, 0) * load->wait_share);
    warp->waits[slot].depth = load->depth;
    warp->waits[slot].cycles = (float)MAX(cycles, waited);
}

static bool is_integer(PtxType type) {
    return ptx_type_class(type) < PTX_CLASS_FLOAT;
}

// Where ptxas knows that a warp's atomics have one address, it combines them first if that is
// cheap.
static bool is_combined(const MeasuredAccess *measured) {
    const Instruction *instruction = measured->access->warp->instruction;
    return measured->instruction->lowered.uniform_address &&
           measured->access->pattern->span == sizeof(uint32_t) && is_integer(instruction->type) &&
           instruction->memory.operation < ATOMIC_EXCHANGE;
}

// Shared memory has atomics for 32-bit integers only. The rest are loops round a swap, which every
// thread of the block repeats if they all have one address.
static void measure_shared_atomic(const MeasuredAccess *measured) {
    const Card *card = measured->card;
    const Access *access = measured->access;
    const Instruction *instruction = access->warp->instruction;
    const bool narrow = access->size <= sizeof(uint32_t);
    const bool swaps = instruction->memory.operation >= ATOMIC_EXCHANGE;
    const bool loops = !swaps && !(narrow && is_integer(instruction->type));
    const bool merges =
        !loops && (measured->instruction->lowered.is_increment || is_combined(measured));
    const RequestFootprint *footprint = footprint_of(access, merges ? ACCESS_READ : ACCESS_ATOMIC,
                                                     measured->address, sizeof(uint32_t), true);
    const double sharing = loops && footprint->addresses == 1 && access->lanes == ALL_LANES
                               ? measured->launch->all.shape.threads
                               : footprint->passes;
    const Curve *cost = swaps    ? &card->shared_swap
                        : !loops ? &card->shared_integer
                        : narrow ? &card->shared_float
                                 : &card->shared_wide;
    occupy(measured, TERM_ATOMICS, curve_at(cost, sharing));
    delay(measured, loops ? card->shared_loop_latency * footprint->passes : footprint->passes - 1);
}

static void measure_shared(const MeasuredAccess *measured) {
    const Access *access = measured->access;
    const Lowered *lowered = &measured->instruction->lowered;
    if (lowered->role == ROLE_ATOMIC) {
        measure_shared_atomic(measured);
    } else if (!lowered->is_merged) {
        const uint32_t size = MAX(access->size, MIN(lowered->size, 16U));
        const double passes =
            footprint_of(access, access->kind, measured->address, size, true)->passes;
        occupy(measured, TERM_SHARED, passes * measured->card->shared_pass);
        delay(measured, (passes - 1) * lowered->repeats);
    }
}

// The constant cache serves one address at a time.
static void measure_constant(const MeasuredAccess *measured) {
    const Access *access = measured->access;
    const Lowered *lowered = &measured->instruction->lowered;
    if (lowered->is_merged || lowered->uniform_address)
        return;
    const double addresses =
        footprint_of(access, ACCESS_READ, measured->address, access->size, true)->addresses;
    occupy(measured, TERM_CONSTANT, addresses * measured->card->constant_pass);
    delay(measured, (addresses - 1) * measured->card->constant_pass);
}

// What one request to global memory costs the multiprocessor and the warp, in cycles.
typedef struct {
    double path; // to L2
    double wait;
} RequestCycles;

static void add_l2_eviction(const MeasuredAccess *measured, double chance) {
    DramTraffic *dram = &measured->launch->sampled.dram;
    const bool writes = measured->access->kind != ACCESS_READ;
    dram->read_bytes += chance * 2 * SECTOR_SIZE;
    dram->written_bytes += chance * writes * SECTOR_SIZE;
    dram->lines_in_order += chance * (1 + writes);
    measured->instruction->spent[TERM_DRAM] += (float)chance;
}

static void send_to_l2(const MeasuredAccess *measured, const Residence *residence,
                       TouchedLine touched, double lines, double sectors) {
    LaunchCounts *counts = &measured->launch->sampled;
    const AccessKind kind = measured->access->kind;
    measured->instruction->spent[residence->lines ? TERM_L2 : TERM_HOST_MEMORY] += (float)sectors;
    if (!residence->lines) {
        *(kind == ACCESS_READ ? &counts->host_read_bytes : &counts->host_written_bytes) +=
            sectors * SECTOR_SIZE;
    } else if (kind != ACCESS_ATOMIC) {
        const bool is_partial =
            touched.bytes * measured->instruction->lowered.repeats < sectors * SECTOR_SIZE;
        L2Traffic *traffic = kind == ACCESS_READ ? &counts->l2_reads
                             : is_partial        ? &counts->l2_partial_writes
                                                 : &counts->l2_writes;
        traffic->lines += lines;
        traffic->sectors += sectors;
    }
}

// `latency` is that of the line, if L1 does not have it.
static void pass_through_l1(const MeasuredAccess *measured, const Residence *residence,
                            TouchedLine touched, double latency, RequestCycles *cycles) {
    const Card *card = measured->card;
    const Lowered *lowered = &measured->instruction->lowered;
    const AccessKind kind = measured->access->kind;
    L1Outcome outcome = {touched.sectors, 1, 0};
    if (kind != ACCESS_ATOMIC && !lowered->bypasses_l1)
        outcome = l1_access(&measured->warp->l1, measured->address / LINE_SIZE + touched.index,
                            touched.sectors);
    if (outcome.l2_eviction > 0)
        add_l2_eviction(measured, outcome.l2_eviction);

    if (kind != ACCESS_READ) {
        const double sectors = sector_count(touched.sectors);
        send_to_l2(measured, residence, touched, lowered->repeats, lowered->repeats * sectors);
        cycles->path +=
            MAX(1 / card->sm_write_lines, sectors * SECTOR_SIZE / card->sm_write_bytes) /
            card->cycle;
    } else if (outcome.miss > 0) {
        send_to_l2(measured, residence, touched, outcome.miss,
                   outcome.miss * sector_count(outcome.sectors));
        cycles->path += outcome.miss / card->sm_read_lines / card->cycle;
    }
    latency += outcome.l2_eviction * MAX(card->dram_latency - latency, 0);
    cycles->wait = MAX(cycles->wait, outcome.miss * (latency - card->l1_latency));
}

static void finish_request(const MeasuredAccess *measured, const RequestFootprint *footprint,
                           RequestCycles cycles) {
    const Card *card = measured->card;
    const Access *access = measured->access;
    const Lowered *lowered = &measured->instruction->lowered;
    const double lookups = footprint->line_count * card->l1_load_of_32_lines / WARP_SIZE;
    const double passes = access->kind == ACCESS_ATOMIC ? 1 : footprint->passes * card->l1_pass;
    const double busy = MAX(MAX(passes, lookups), cycles.path);
    measured->launch->sampled.requested_bytes += lanes_count(access->lanes) * access->size;
    occupy(measured, TERM_L1, busy);
    delay(measured, MAX(busy - 1, 0) * lowered->repeats);
    if (lowered->is_awaited)
        await_load(measured, cycles.wait);
}

static void measure_global_atomic(const MeasuredAccess *measured,
                                  const RequestFootprint *footprint) {
    const bool combined = is_combined(measured);
    const uint32_t trips = combined ? 1 : footprint->trips;
    contention_add(&measured->meter->contention, measured->card, measured->access,
                   measured->address, footprint, combined);
    measured->launch->all.l2_atomic_sectors += trips;
    measured->instruction->spent[TERM_ATOMICS] += (float)trips;
}

static void measure_global(const MeasuredAccess *measured) {
    const Access *access = measured->access;
    LaunchMeasurement *launch = measured->launch;
    Residence *residence = meter_residence(measured->meter, access->region);
    const bool is_atomic = access->kind == ACCESS_ATOMIC;
    const RequestFootprint *footprint = footprint_of(access, access->kind, measured->address,
                                                     access->size, measured->warp || is_atomic);
    const double dram_before = launch->all.dram.read_bytes + launch->all.dram.written_bytes;
    RequestCycles cycles = {0};
    for (uint32_t i = 0; i < footprint->line_count; i++) {
        const TouchedLine touched = footprint->lines[i];
        const uint64_t line = measured->address / LINE_SIZE + touched.index;
        if (residence->pages)
            launch->all.migrated_bytes += residence_move(
                residence, MAX(line * LINE_SIZE, access->region->address) - access->region->address,
                1, PAGE_ON_DEVICE);
        const double latency =
            residence->lines ? l2_access(&measured->meter->l2, residence_line(residence, line),
                                         touched, access->kind, &launch->all.dram)
                             : measured->card->mapped_latency;
        if (measured->warp)
            pass_through_l1(measured, residence, touched, latency, &cycles);
    }
    if (is_atomic)
        measure_global_atomic(measured, footprint);
    if (!measured->warp)
        return;
    const double dram = launch->all.dram.read_bytes + launch->all.dram.written_bytes - dram_before;
    measured->instruction->spent[TERM_DRAM] += (float)(dram / (2 * SECTOR_SIZE));
    finish_request(measured, footprint, cycles);
}

void measure_access(Meter *meter, BlockMeasurement *block, const Access *access) {
    const Warp *warp = access->warp;
    const Region *region = access->region;
    const bool is_global =
        region->kind != REGION_SHARED && region->kind != REGION_CONSTANT &&
        (region->kind != REGION_INTERNAL || region == warp->block->grid->workspace);
    if ((!is_global && !block->is_sampled) || access->is_builtin)
        return;
    MeasuredAccess measured = {meter, meter->card, access, block->launch,
                               .address = region->address + access->start};
    if (block->is_sampled || access->kind == ACCESS_ATOMIC)
        measured.instruction =
            code_cost_of(tally_of(meter, warp->frame->function), warp->instruction);
    if (block->is_sampled) {
        measured.warp = &block->warps[warp->index];
        measured.warp->repeats = 0;
    }
    block->requests[warp->index] += is_global;
    if (is_global)
        measure_global(&measured);
    else if (region->kind == REGION_SHARED)
        measure_shared(&measured);
    else if (region->kind == REGION_CONSTANT)
        measure_constant(&measured);
}

static uint32_t different_values(const uint32_t *values, LaneMask lanes) {
    uint32_t count = 0;
    for (; lanes != 0; count++) {
        const uint32_t value = values[lanes_first(lanes)];
        LaneMask alike = 0;
        FOR_LANES(lane)
            alike |= values[lane] == value ? LANE_BITS[lane] : 0;
        lanes &= ~alike;
    }
    return count;
}

// Each further word is another line. The first is counted with the instruction itself.
void measure_local_indices(Meter *meter, BlockMeasurement *block, const Warp *warp,
                           const Instruction *first, const Instruction *end, LaneMask lanes) {
    const Card *card = meter->card;
    const CodeCost *cost = tally_of(meter, warp->frame->function);
    LaunchCounts *counts = &block->launch->sampled;
    for (const Instruction *each = first; each < end; each++) {
        InstructionCost *instruction = code_cost_of(cost, each);
        const Lowered *lowered = &instruction->lowered;
        if (lowered->space != PTX_LOCAL || lowered->uniform_address || !each->execute ||
            !each->can_speculate || each->type == PTX_NO_TYPE || each->memory.space != PTX_LOCAL)
            continue;
        const double more = different_values(warp_register(warp, each->memory.address), lanes) - 1;
        const bool loads = lowered->role == ROLE_LOAD;
        const double cycles = more / 15 *
                              (loads ? card->local_load_of_16 - card->local_load
                                     : card->local_store_of_16 - card->local_store);
        counts->busy[TERM_L1] += cycles;
        instruction->spent[TERM_L1] += (float)cycles;
        counts->l2_partial_writes.lines += loads ? 0 : more;
        counts->l2_partial_writes.sectors += loads ? 0 : more;
    }
}
