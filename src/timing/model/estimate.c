#include "timing/model/estimate.h"

#include <math.h>

#include "sim/base/h100.h"
#include "sim/base/lanes.h"

static double warps_in(LaunchShape shape) {
    return ceil((double)shape.threads / WARP_SIZE);
}

static double whole_granules(double size, double granule) {
    return ceil(size / granule) * granule;
}

Residency estimate_residency(const Card *card, LaunchShape shape) {
    const double warp_registers =
        whole_granules(MAX(shape.registers, 1) * WARP_SIZE, H100_REGISTER_GRANULE);
    const double shared = whole_granules((double)shape.shared_bytes, H100_SHARED_GRANULE);
    const double most[CAP_COUNT] = {
        [CAP_THREADS] = card->sm_threads / WARP_SIZE / warps_in(shape),
        [CAP_BLOCKS] = card->sm_blocks,
        [CAP_REGISTERS] =
            floor(card->sm_registers / SCHEDULERS / warp_registers) * SCHEDULERS / warps_in(shape),
        [CAP_SHARED] = card->sm_shared / (card->block_shared_reserved + shared),
        [CAP_GRID] = ceil((double)shape.blocks / card->sms),
    };
    OccupancyCap cap = 0;
    for (OccupancyCap other = 0; other < CAP_COUNT; other++)
        cap = floor(most[other]) < floor(most[cap]) ? other : cap;
    return (Residency){(uint32_t)MAX(most[cap], 1), cap};
}

// The terms

static double l2_time(L2Traffic traffic, double line_rate, double sector_rate) {
    return MAX(traffic.lines / line_rate, traffic.sectors / sector_rate);
}

// Reads and writes travel on separate paths.
static double l2_term(const Card *card, const LaunchCounts *counts) {
    const double reads =
        l2_time(counts->l2_reads, card->l2_read_lines, card->l2_read_bytes / SECTOR_SIZE);
    const double writes =
        l2_time(counts->l2_writes, card->l2_write_lines, card->l2_write_sectors) +
        l2_time(counts->l2_partial_writes, card->l2_partial_lines, card->l2_partial_sectors) +
        counts->l2_atomic_sectors / card->atomic_sectors;
    return MAX(reads, writes);
}

// Bytes that are read while as many are written go at the rate of a copy.
static double dram_term(const Card *card, DramTraffic traffic) {
    const double mixed = 2 * MIN(traffic.read_bytes, traffic.written_bytes);
    const double unmixed = traffic.read_bytes + traffic.written_bytes - mixed;
    return MAX(mixed / card->dram_copy_bytes + unmixed / card->dram_read_bytes,
               traffic.lines_in_order / card->dram_read_lines +
                   traffic.lines_at_random / card->dram_random_lines);
}

static double host_memory_term(const Card *card, const LaunchCounts *counts) {
    return MAX(MAX(counts->host_read_bytes, counts->host_written_bytes) / card->mapped_bytes,
               (counts->host_read_bytes + counts->host_written_bytes) / card->both_ways_bytes);
}

// What a warp queues for. The first two belong to its multiprocessor, and the rest to the card.
typedef enum {
    SERVER_PIPES,
    SERVER_BANKS,
    SERVER_L2,
    SERVER_MEMORY,
    SERVER_COUNT,
    SM_SERVERS = SERVER_L2
} QueueServer;

// The nanoseconds for which one block keeps each server busy.
typedef struct {
    double on[SERVER_COUNT];
    double start; // and the unit that starts blocks, which works ahead and so has no queue
} BlockDemand;

static BlockDemand fill_in_throughput(const Card *card, const LaunchCounts *counts, double *terms) {
    const double blocks = (double)counts->shape.blocks;
    terms[TERM_BLOCK_STARTS] = blocks * curve_at(&card->block_start, counts->shape.threads);
    terms[TERM_L2] = l2_term(card, counts);
    terms[TERM_DRAM] = dram_term(card, counts->dram);
    terms[TERM_ATOMICS] = counts->contention;
    terms[TERM_HOST_MEMORY] = host_memory_term(card, counts);
    BlockDemand demand = {
        {[SERVER_L2] = MAX(terms[TERM_L2], terms[TERM_ATOMICS]) / blocks,
         [SERVER_MEMORY] = MAX(terms[TERM_DRAM], terms[TERM_HOST_MEMORY]) / blocks},
        terms[TERM_BLOCK_STARTS] / blocks};

    // The pipes work side by side, but L1 and shared memory are one array, with one set of banks.
    for (TimeTerm term = 0; term < TERM_COUNT; term++) {
        const double of_block = counts->busy[term] * card->cycle / blocks;
        if (term == TERM_L1 || term == TERM_SHARED || term == TERM_ATOMICS)
            demand.on[SERVER_BANKS] += of_block;
        else
            demand.on[SERVER_PIPES] = MAX(demand.on[SERVER_PIPES], of_block);
        terms[term] = MAX(terms[term], of_block * ceil(blocks / card->sms));
    }
    return demand;
}

// Waves

// Mean value analysis of a closed queueing network. Each customer waits for `latency`, and queues
// for each server, which needs `work` to serve them all. Returns the time of one such round.
static double queueing_time(uint32_t customers, double latency, const double work[SERVER_COUNT]) {
    double queued[SERVER_COUNT] = {0};
    double round = latency;
    for (uint32_t present = 1; present <= customers; present++) {
        round = latency;
        for (QueueServer server = 0; server < SERVER_COUNT; server++) {
            queued[server] = work[server] / customers * (1 + queued[server]);
            round += queued[server];
        }
        for (QueueServer server = 0; server < SERVER_COUNT && round > 0; server++)
            queued[server] *= present / round;
    }
    return round;
}

// A block's warps start together and meet at each barrier, so they wait and work at the same times.
// They hide each other's latencies only as they drift apart, by about one trip to memory at a time.
static double independent_groups(const Card *card, const LaunchCounts *counts) {
    const double trips = counts->mean_chain / (counts->mean_barriers + 1) / card->dram_latency;
    return CLAMP(trips, 1, warps_in(counts->shape));
}

static double wave_time(const Card *card, const LaunchCounts *counts, BlockDemand demand,
                        double blocks, double gap) {
    if (blocks == 0)
        return 0;
    const double on_sm = ceil(blocks / card->sms);
    double work[SERVER_COUNT];
    double own_work = 0; // of one warp, which its chain includes
    for (QueueServer server = 0; server < SERVER_COUNT; server++) {
        work[server] = demand.on[server] * (server < SM_SERVERS ? on_sm : blocks);
        own_work += work[server] / on_sm / warps_in(counts->shape);
    }
    const double latency = MAX(counts->mean_chain * card->cycle - own_work, 0) + gap;
    const double customers = round(on_sm * independent_groups(card, counts));
    return MAX(queueing_time((uint32_t)customers, latency, work), demand.start * blocks);
}

static double fill_in_waves(const Card *card, const LaunchCounts *counts, BlockDemand demand,
                            KernelEstimate *estimate) {
    const double wave = estimate->blocks_per_sm * card->sms;
    const double later_waves = ceil(estimate->blocks / wave) - 1;
    const double gap = curve_at(&card->block_gap, estimate->threads);
    const double longest = counts->longest_chain * card->cycle;
    estimate->waves = estimate->blocks / wave;
    estimate->terms[TERM_LATENCY] =
        MAX(longest, (later_waves + 1) * counts->mean_chain * card->cycle + later_waves * gap);
    const double time = later_waves * wave_time(card, counts, demand, wave, gap) +
                        wave_time(card, counts, demand, estimate->blocks - later_waves * wave, 0);
    return MAX(time, longest);
}

static void describe_work(const Card *card, const LaunchCounts *counts, KernelEstimate *estimate) {
    const double l2_sectors = counts->l2_reads.sectors + counts->l2_writes.sectors +
                              counts->l2_partial_writes.sectors + counts->l2_atomic_sectors;
    const double flops_per_cycle = counts->flop_cycles > 0
                                       ? counts->flops / counts->flop_cycles
                                       : 2 * WARP_SIZE * card->operations[OPERATION_FP32].rate;
    estimate->lanes_lost =
        counts->slots > 0 ? MAX(1 - counts->lane_slots / counts->slots / WARP_SIZE, 0) : 0;
    estimate->flops = counts->flops;
    estimate->peak_flops_per_ns = flops_per_cycle * card->sms / card->cycle;
    estimate->requested_bytes = counts->requested_bytes;
    estimate->l2_bytes = l2_sectors * SECTOR_SIZE;
    estimate->dram_bytes = counts->dram.read_bytes + counts->dram.written_bytes;
    estimate->peak_dram_bytes_per_ns = card->dram_read_bytes;
}

KernelEstimate estimate_launch(const Card *card, const LaunchCounts *counts) {
    const LaunchShape shape = counts->shape;
    const Residency residency = estimate_residency(card, shape);
    KernelEstimate estimate = {
        .blocks = (double)shape.blocks,
        .threads = shape.threads,
        .registers = shape.registers,
        .shared_bytes = (double)shape.shared_bytes,
        .blocks_per_sm = residency.blocks,
        .occupancy = residency.blocks * warps_in(shape) * WARP_SIZE / card->sm_threads,
        .cap = residency.cap,
        .caveats = counts->caveats | (shape.registers == 0 ? 1U << CAVEAT_REGISTERS : 0),
    };
    double *terms = estimate.terms;
    const BlockDemand demand = fill_in_throughput(card, counts, terms);
    const double running = fill_in_waves(card, counts, demand, &estimate);
    terms[TERM_LAUNCH] = card->launch;
    if (counts->migrated_bytes > 0)
        terms[TERM_MIGRATION] =
            MAX(curve_at(&card->fault_to_device, counts->migrated_bytes) - card->launch_alone, 0);
    estimate.nanoseconds = terms[TERM_LAUNCH] + terms[TERM_MIGRATION] + running;
    for (TimeTerm term = 0; term < TERM_COUNT; term++)
        estimate.limit = terms[term] > terms[estimate.limit] ? term : estimate.limit;

    LaunchShape endless = shape;
    endless.blocks = UINT32_MAX;
    const double places = estimate.blocks / card->sms / estimate_residency(card, endless).blocks;
    double share = places;
    for (QueueServer server = 0; server < SERVER_COUNT; server++) {
        const double work =
            demand.on[server] * estimate.blocks / (server < SM_SERVERS ? card->sms : 1);
        share = MAX(share, work / MAX(running, 1));
    }
    estimate.card_share = MIN(share, 1);
    describe_work(card, counts, &estimate);
    return estimate;
}
