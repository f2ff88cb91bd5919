#include "sim/isa/barrier.h"

#include "sim/core/device.h"
#include "sim/decode/rules.h"
#include "sim/isa/collective.h"

// An instruction's sources.
enum { NUMBER, THREADS, VOTE };

// Its number.
typedef enum { COUNT_VOTES, ALL_VOTED, ANY_VOTED, SYNC, ARRIVE } Purpose;
static const char *const PURPOSES[] = {"popc", "and", "or", "sync", "arrive", NULL};

static LaneMask execute_barrier(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const uint32_t first = lanes_first(lanes);
    const uint32_t number =
        warp_read(warp, instruction->sources[NUMBER], false, first) % H100_BARRIERS;
    Barrier *barrier = &warp->block->barriers[number];
    barrier->expected = (uint32_t)warp_read(warp, instruction->sources[THREADS], false, first);
    if (instruction->number == ARRIVE) {
        barrier->arrived_warps += lanes_have(lanes, lanes_first(warp->alive));
        return 0;
    }

    barrier->waiting += lanes_count(lanes);
    if (instruction->number != SYNC)
        barrier->votes +=
            lanes_count(lanes & lanes_where(warp_register(warp, instruction->sources[VOTE])));
    warp->at_barrier[number] |= lanes;
    warp_add_path(warp, (Path){lanes, PATH_AT_BARRIER, warp->frame, .next = instruction});
    return lanes;
}

// Threads that have exited are not waited for. Where a count is given, hardware counts whole warps.
static bool is_complete(const Block *block, uint32_t number) {
    const Barrier *barrier = &block->barriers[number];
    if (barrier->waiting == 0)
        return false;
    if (barrier->waiting == block->live_threads && barrier->expected == 0)
        return true;
    uint32_t warps = barrier->arrived_warps;
    for (const Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        warps += warp->alive != 0 && warp->at_barrier[number] == warp->alive;
    return barrier->expected > 0 && warps * WARP_SIZE >= barrier->expected;
}

static uint32_t verdict(const Barrier *barrier, Purpose purpose) {
    if (purpose == COUNT_VOTES)
        return barrier->votes;
    return (purpose == ALL_VOTED ? barrier->votes == barrier->waiting : barrier->votes > 0)
               ? UINT32_MAX
               : 0;
}

static void release_warp(Warp *warp, const Barrier *barrier, LaneMask waiting) {
    for (uint32_t i = warp->path_count; i-- > 0;) {
        if (warp->paths[i].state != PATH_AT_BARRIER || !(warp->paths[i].lanes & waiting))
            continue;
        const Path path = warp_take_path(warp, i);
        warp->frame = path.frame;
        if (path.next->number != SYNC)
            warp_broadcast(warp, path.next, path.lanes,
                           verdict(barrier, (Purpose)path.next->number));
        warp_add_path(warp, (Path){path.lanes, PATH_READY, path.frame, .next = path.next + 1});
    }
}

bool barrier_release(Block *block) {
    bool released = false;
    for (uint32_t number = 0; number < H100_BARRIERS; number++) {
        if (!is_complete(block, number))
            continue;
        ANNOUNCE(barrier, block, number);
        for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
            release_warp(warp, &block->barriers[number], warp->at_barrier[number]);
            warp->at_barrier[number] = 0;
        }
        block->barriers[number] = (Barrier){0};
        released = true;
    }
    return released;
}

// bar.sync number [, threads]      bar.red.OPERATION.TYPE result, number [, threads], vote
void decode_barrier(Decoder *decoder) {
    if (decoder_take(decoder, "warp")) {
        collective_decode_sync(decoder);
        return;
    }
    decoder_take(decoder, "cta");
    decoder_take(decoder, "aligned");
    const uint32_t reduces = decoder_take(decoder, "red");
    const int purpose = decoder_take_one_of(decoder, PURPOSES, -1);
    if (purpose < 0 || reduces != (purpose < SYNC))
        decoder_refuse(decoder);

    const uint32_t count = decoder->ptx->operand_count;
    Instruction instruction = {execute_barrier, .number = (uint64_t)purpose};
    instruction.sources[NUMBER] =
        decoder_source(decoder, decoder_operand(decoder, reduces), PTX_U32);
    instruction.sources[THREADS] =
        count > 1 + 2 * reduces
            ? decoder_source(decoder, decoder_operand(decoder, reduces + 1), PTX_U32)
            : decoder_constant(decoder, 0, PTX_U32);
    if (reduces) {
        instruction.result =
            decoder_result(decoder, decoder_operand(decoder, 0), decoder_take_type(decoder));
        instruction.sources[VOTE] =
            decoder_source(decoder, decoder_operand(decoder, count - 1), PTX_PRED);
    }
    decoder_emit(decoder, instruction);
}
