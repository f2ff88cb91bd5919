#include "sim/isa/collective.h"

#include "sim/core/device.h"
#include "sim/decode/rules.h"

// An instruction's sources.
enum { OFFER, MEMBERS, SHUFFLE_LANE, SHUFFLE_BOUNDS };

// One lane's part in a collective. `present` are the members of its mask that take part.
typedef struct {
    const Warp *warp;
    const Instruction *instruction;
    uint32_t lane;
    LaneMask present;
} Turn;

typedef struct {
    uint32_t value;
    bool flag; // the second result, in "d|p"
} Answer;

typedef struct {
    Answer (*answer)(Turn turn);
    Slot flag;
} Collective;

static void finish(Warp *warp, const Instruction *instruction, LaneMask lanes, LaneMask gathered) {
    const Collective *collective = instruction->detail;
    if (!collective->answer) {
        // Groups with masks of their own may pass the same instruction together.
        for (LaneMask rest = lanes; rest != 0;) {
            const uint32_t lane = lanes_first(rest);
            const LaneMask group = (warp->members[lane] & gathered) | LANE_BITS[lane];
            ANNOUNCE(warp_synced, warp, group);
            rest &= ~group;
        }
        return;
    }
    FOR_ACTIVE_LANES(lane, lanes) {
        const Answer answer =
            collective->answer((Turn){warp, instruction, lane, warp->members[lane] & gathered});
        warp_write(warp, instruction->result, false, lane, answer.value);
        warp_write(warp, collective->flag, false, lane, answer.flag ? UINT32_MAX : 0);
    }
}

static LaneMask execute_collective(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    LaneMask expected = 0;
    FOR_ACTIVE_LANES(lane, lanes) {
        warp->offers[lane] = warp_read(warp, instruction->sources[OFFER], instruction->wide, lane);
        warp->members[lane] = (LaneMask)warp_read(warp, instruction->sources[MEMBERS], false, lane);
        expected |= warp->members[lane];
    }
    if (expected & warp->alive & ~lanes) {
        warp_add_path(warp, (Path){lanes, PATH_GATHERING, warp->frame, .next = instruction});
        return lanes;
    }
    finish(warp, instruction, lanes, lanes);
    return 0;
}

// The waiting lanes that are at this kind of collective, with this mask.
static LaneMask gathered_for(const Warp *warp, const Instruction *instruction, LaneMask members) {
    const Collective *wanted = instruction->detail;
    LaneMask gathered = 0;
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++)
        if (path->state == PATH_GATHERING &&
            ((const Collective *)path->next->detail)->answer == wanted->answer)
            FOR_ACTIVE_LANES(lane, path->lanes)
                gathered |= warp->members[lane] == members ? LANE_BITS[lane] : 0;
    return gathered;
}

static void release(Warp *warp, LaneMask gathered) {
    for (uint32_t i = warp->path_count; i-- > 0;) {
        const LaneMask lanes = warp->paths[i].lanes & gathered;
        if (lanes == 0 || warp->paths[i].state != PATH_GATHERING)
            continue;
        const Path path = warp_take_path(warp, i);
        warp->frame = path.frame;
        finish(warp, path.next, lanes, gathered);
        warp_add_path(warp,
                      (Path){path.lanes & ~lanes, PATH_GATHERING, path.frame, .next = path.next});
        warp_add_path(warp, (Path){lanes, PATH_READY, path.frame, .next = path.next + 1});
    }
}

static LaneMask find_complete_gathering(const Warp *warp) {
    for (const Path *path = warp->paths; path < warp->paths + warp->path_count; path++) {
        for (LaneMask rest = path->state == PATH_GATHERING ? path->lanes : 0; rest != 0;) {
            const LaneMask members = warp->members[lanes_first(rest)];
            const LaneMask gathered = gathered_for(warp, path->next, members);
            if ((members & warp->alive & ~gathered) == 0)
                return gathered;
            rest &= ~gathered;
        }
    }
    return 0;
}

void collective_settle(Warp *warp) {
    for (LaneMask gathered = 0; (gathered = find_complete_gathering(warp)) != 0;)
        release(warp, gathered);
}

LaneMask collective_absentees(const Warp *warp, const Path *path) {
    const LaneMask members = warp->members[lanes_first(path->lanes)];
    return members & warp->alive & ~gathered_for(warp, path->next, members);
}

// The mask is always the last operand. `result` is NO_TYPE for an instruction with no result.
static Instruction take_collective(Decoder *decoder, Answer (*answer)(Turn), PtxType result) {
    Collective *collective = g_new0(Collective, 1);
    collective->answer = answer;
    Instruction instruction = {execute_collective, .detail = collective};
    if (!decoder_take(decoder, "sync"))
        decoder_refuse(decoder);
    instruction.sources[MEMBERS] = decoder_source(
        decoder, decoder_operand(decoder, decoder->ptx->operand_count - 1U), PTX_B32);
    if (result != PTX_NO_TYPE) {
        const PtxOperand *flag = NULL;
        instruction.result =
            decoder_result(decoder, decoder_split_pair(decoder_operand(decoder, 0), &flag), result);
        collective->flag = flag ? decoder_result(decoder, flag, PTX_PRED) : NO_SLOT;
    }
    return instruction;
}

// For "OPERATION.MODE.TYPE d, a, mask". `answers` are in the order of `modes`.
static Instruction take_exchange(Decoder *decoder, const char *const *modes,
                                 Answer (*const *answers)(Turn), PtxType result, PtxType offer) {
    const int mode = decoder_take_one_of(decoder, modes, -1);
    if (mode < 0)
        decoder_refuse(decoder);
    Instruction instruction = take_collective(decoder, answers[MAX(mode, 0)], result);
    instruction.sources[OFFER] = decoder_source(decoder, decoder_operand(decoder, 1), offer);
    instruction.wide = type_is_wide(offer);
    instruction.type = offer;
    return instruction;
}

void collective_decode_sync(Decoder *decoder) {
    decoder_emit(decoder, take_collective(decoder, NULL, PTX_NO_TYPE));
}

static Answer no_answer(Turn turn G_GNUC_UNUSED) {
    return (Answer){0};
}

void collective_emit_meeting(Decoder *decoder, bool orders_memory) {
    static const Collective ORDERING = {0};
    static const Collective SILENT = {.answer = no_answer};
    Instruction instruction = {execute_collective, .detail = orders_memory ? &ORDERING : &SILENT};
    instruction.sources[MEMBERS] = decoder_constant(decoder, ALL_LANES, PTX_B32);
    decoder_emit(decoder, instruction);
}

// A shuffle's bounds hold a mask that cuts the warp into segments, and the limit within a segment.
typedef struct {
    int32_t lane;
    int32_t distance;
    int32_t segment_mask;
    int32_t first;
    int32_t limit;
} Shuffle;

static Shuffle shuffle_of(Turn turn) {
    const Slot *sources = turn.instruction->sources;
    const int32_t bounds = (int32_t)warp_read(turn.warp, sources[SHUFFLE_BOUNDS], false, turn.lane);
    const int32_t segment_mask = bounds >> 8 & 31;
    const int32_t first = (int32_t)turn.lane & segment_mask;
    return (Shuffle){(int32_t)turn.lane,
                     (int32_t)(warp_read(turn.warp, sources[SHUFFLE_LANE], false, turn.lane) & 31),
                     segment_mask, first, first | (bounds & 31 & ~segment_mask)};
}

// A lane that takes no part has no defined value to give, and here gives 0.
static Answer shuffled(Turn turn, int32_t source, bool in_range) {
    const uint32_t lane = in_range ? (uint32_t)source : turn.lane;
    const bool given = lane == turn.lane || lanes_have(turn.present, lane);
    return (Answer){given ? (uint32_t)turn.warp->offers[lane] : 0, in_range};
}

static Answer shuffle_up(Turn turn) {
    const Shuffle shuffle = shuffle_of(turn);
    const int32_t source = shuffle.lane - shuffle.distance;
    return shuffled(turn, source, source >= shuffle.limit);
}

static Answer shuffle_down(Turn turn) {
    const Shuffle shuffle = shuffle_of(turn);
    const int32_t source = shuffle.lane + shuffle.distance;
    return shuffled(turn, source, source <= shuffle.limit);
}

static Answer shuffle_butterfly(Turn turn) {
    const Shuffle shuffle = shuffle_of(turn);
    const int32_t source = shuffle.lane ^ shuffle.distance;
    return shuffled(turn, source, source <= shuffle.limit);
}

static Answer shuffle_index(Turn turn) {
    const Shuffle shuffle = shuffle_of(turn);
    const int32_t source = shuffle.first | (shuffle.distance & ~shuffle.segment_mask);
    return shuffled(turn, source, source <= shuffle.limit);
}

void decode_shuffle(Decoder *decoder) {
    static const char *const MODES[] = {"up", "down", "bfly", "idx", NULL};
    static Answer (*const ANSWERS[])(Turn) = {shuffle_up, shuffle_down, shuffle_butterfly,
                                              shuffle_index};
    Instruction instruction =
        take_exchange(decoder, MODES, ANSWERS, PTX_B32, decoder_take_type(decoder));
    decoder_expect_operands(decoder, 5);
    instruction.sources[SHUFFLE_LANE] =
        decoder_source(decoder, decoder_operand(decoder, 2), PTX_B32);
    instruction.sources[SHUFFLE_BOUNDS] =
        decoder_source(decoder, decoder_operand(decoder, 3), PTX_B32);
    decoder_emit(decoder, instruction);
}

static LaneMask offering(Turn turn, uint64_t value) {
    LaneMask lanes = 0;
    FOR_LANES(lane)
        lanes |= turn.warp->offers[lane] == value ? LANE_BITS[lane] : 0;
    return lanes & turn.present;
}

static Answer truth(bool condition) {
    return (Answer){condition ? UINT32_MAX : 0, condition};
}

static Answer vote_ballot(Turn turn) {
    return (Answer){.value = turn.present & ~offering(turn, 0)};
}

static Answer vote_all(Turn turn) {
    return truth(offering(turn, 0) == 0);
}

static Answer vote_any(Turn turn) {
    return truth(offering(turn, 0) != turn.present);
}

static Answer match_any(Turn turn) {
    return (Answer){.value = offering(turn, turn.warp->offers[turn.lane])};
}

static Answer vote_uniform(Turn turn) {
    return truth(match_any(turn).value == turn.present);
}

static Answer match_all(Turn turn) {
    return vote_uniform(turn).flag ? (Answer){turn.present, true} : truth(false);
}

void decode_vote(Decoder *decoder) {
    static const char *const MODES[] = {"ballot", "all", "any", "uni", NULL};
    static Answer (*const ANSWERS[])(Turn) = {vote_ballot, vote_all, vote_any, vote_uniform};
    decoder_emit(decoder,
                 take_exchange(decoder, MODES, ANSWERS, decoder_take_type(decoder), PTX_PRED));
}

void decode_match(Decoder *decoder) {
    static const char *const MODES[] = {"any", "all", NULL};
    static Answer (*const ANSWERS[])(Turn) = {match_any, match_all};
    decoder_emit(decoder,
                 take_exchange(decoder, MODES, ANSWERS, PTX_B32, decoder_take_type(decoder)));
}

// Flipping the sign bit makes signed values compare as unsigned ones.
#define REDUCTION(name, start, step)                                                          \
    static Answer name(Turn turn) {                                                           \
        G_GNUC_UNUSED const uint32_t flip = turn.instruction->type == PTX_S32 ? 1U << 31 : 0; \
        uint32_t total = start;                                                               \
        FOR_ACTIVE_LANES(lane, turn.present) {                                                \
            const uint32_t value = (uint32_t)turn.warp->offers[lane];                         \
            total = step;                                                                     \
        }                                                                                     \
        return (Answer){.value = total};                                                      \
    }

REDUCTION(reduce_add, 0, total + value)
REDUCTION(reduce_min, ~flip, (value ^ flip) < (total ^ flip) ? value : total)
REDUCTION(reduce_max, flip, (value ^ flip) > (total ^ flip) ? value : total)
REDUCTION(reduce_and, UINT32_MAX, (total & value))
REDUCTION(reduce_or, 0, total | value)
REDUCTION(reduce_xor, 0, total ^ value)

void decode_reduce(Decoder *decoder) {
    static const char *const MODES[] = {"add", "min", "max", "and", "or", "xor", NULL};
    static Answer (*const ANSWERS[])(Turn) = {reduce_add, reduce_min, reduce_max,
                                              reduce_and, reduce_or,  reduce_xor};
    const PtxType type = decoder_take_type(decoder);
    if (type == PTX_F32)
        decoder_refuse(decoder);
    decoder_emit(decoder, take_exchange(decoder, MODES, ANSWERS, type, type));
}

static Answer elect(Turn turn) {
    const uint32_t leader = lanes_first(turn.present ? turn.present : LANE_BITS[turn.lane]);
    return (Answer){leader, leader == turn.lane};
}

void decode_elect(Decoder *decoder) {
    decoder_emit(decoder, take_collective(decoder, elect, PTX_B32));
}

static LaneMask execute_activemask(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    warp_broadcast(warp, instruction, lanes, lanes);
    return 0;
}

void decode_activemask(Decoder *decoder) {
    const Slot result =
        decoder_result(decoder, decoder_operand(decoder, 0), decoder_take_type(decoder));
    decoder_emit(decoder, (Instruction){execute_activemask, .result = result});
}
