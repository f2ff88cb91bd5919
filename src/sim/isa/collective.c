#include "sim/isa/collective.h"

#include "sim/core/definedness.h"
#include "sim/core/sync.h"
#include "sim/core/worker_context.h"
#include "sim/isa/rules.h"

// A shuffle's further sources.
enum { SHUFFLE_LANE = COLLECTIVE_MASK + 1, SHUFFLE_BOUNDS };

typedef Unset (*ResultShadow)(Participant participant, CollectiveResult result);

static Unset unset_contribution(Participant participant, uint32_t lane) {
    const WarpShadow *shadow = participant.warp->shadow;
    return shadow ? shadow->contributions[lane] : (Unset){0};
}

// The mask is always the last operand. `result` is NO_TYPE for an instruction with no result.
static Instruction take_collective(Decoder *decoder, CollectiveResult (*result_for)(Participant),
                                   ResultShadow unset_for, PtxType result) {
    Collective *collective = g_new0(Collective, 1);
    collective->result_for = result_for;
    collective->unset_for = unset_for;
    Instruction instruction = {execute_collective, .dataflow = DATAFLOW_OWN, .detail = collective};
    if (!decoder_take(decoder, "sync"))
        decoder_refuse(decoder);
    instruction.sources[COLLECTIVE_MASK] = decoder_source(
        decoder, decoder_operand(decoder, decoder->ptx->operand_count - 1U), PTX_B32);
    if (result != PTX_NO_TYPE) {
        const PtxOperand *flag = NULL;
        instruction.result =
            decoder_result(decoder, decoder_split_pair(decoder_operand(decoder, 0), &flag), result);
        collective->flag = flag ? decoder_result(decoder, flag, PTX_PRED) : NO_SLOT;
    }
    return instruction;
}

// For "OPERATION.MODE.TYPE d, a, mask". `functions` are in the order of `modes`.
static Instruction take_exchange(Decoder *decoder, const char *const *modes,
                                 CollectiveResult (*const *functions)(Participant),
                                 ResultShadow unset_for, PtxType result, PtxType value_type) {
    const int mode = decoder_take_one_of(decoder, modes, -1);
    if (mode < 0)
        decoder_refuse(decoder);
    Instruction instruction = take_collective(decoder, functions[MAX(mode, 0)], unset_for, result);
    instruction.sources[COLLECTIVE_VALUE] =
        decoder_source(decoder, decoder_operand(decoder, 1), value_type);
    instruction.wide = type_is_wide(value_type);
    instruction.type = value_type;
    return instruction;
}

void collective_decode_sync(Decoder *decoder) {
    decoder_emit(decoder, take_collective(decoder, NULL, NULL, PTX_NO_TYPE));
}

static CollectiveResult no_result(Participant participant G_GNUC_UNUSED) {
    return (CollectiveResult){0};
}

void collective_emit_warp_wait(Decoder *decoder, bool orders_memory) {
    static const Collective ORDERING = {0};
    static const Collective SILENT = {.result_for = no_result};
    Instruction instruction = {execute_collective, .detail = orders_memory ? &ORDERING : &SILENT};
    instruction.sources[COLLECTIVE_MASK] = decoder_constant(decoder, ALL_LANES, PTX_B32);
    decoder_emit(decoder, instruction);
}

// A shuffle's bounds hold a mask that cuts the warp into segments, and the limit within a segment.
typedef struct {
    int32_t lane;
    int32_t distance;
    int32_t segment_mask;
    int32_t first;
    int32_t limit;
} ShuffleOperands;

static ShuffleOperands shuffle_of(Participant participant) {
    const Slot *sources = participant.instruction->sources;
    const int32_t bounds =
        (int32_t)warp_read(participant.warp, sources[SHUFFLE_BOUNDS], false, participant.lane);
    const int32_t segment_mask = bounds >> 8 & 31;
    const int32_t first = (int32_t)participant.lane & segment_mask;
    return (ShuffleOperands){
        (int32_t)participant.lane,
        (int32_t)(warp_read(participant.warp, sources[SHUFFLE_LANE], false, participant.lane) & 31),
        segment_mask, first, first | (bounds & 31 & ~segment_mask)};
}

// A lane that takes no part has no defined value to give, and here gives 0.
static CollectiveResult shuffled(Participant participant, int32_t source, bool in_range) {
    const uint32_t lane = in_range ? (uint32_t)source : participant.lane;
    const bool given = lane == participant.lane || lanes_have(participant.present, lane);
    return (CollectiveResult){given ? (uint32_t)participant.warp->contributions[lane] : 0, in_range,
                              (uint8_t)lane, !given};
}

// A lane that its own mask leaves out has a finding for that.
static Unset unset_shuffled(Participant participant, CollectiveResult result) {
    const Unset which = register_unset(
        participant.warp->frame, participant.instruction->sources[SHUFFLE_LANE], participant.lane);
    if (which.bits & (WARP_SIZE - 1))
        return unset_computed(which);
    if (!result.is_absent)
        return unset_contribution(participant, result.source);
    if (!lanes_have(participant.present, participant.lane))
        return (Unset){0};
    return (Unset){UINT32_MAX,
                   worker->tracker->absent_lane(worker->tracker, participant.warp,
                                                participant.instruction, result.source)};
}

static CollectiveResult shuffle_up(Participant participant) {
    const ShuffleOperands shuffle = shuffle_of(participant);
    const int32_t source = shuffle.lane - shuffle.distance;
    return shuffled(participant, source, source >= shuffle.limit);
}

static CollectiveResult shuffle_down(Participant participant) {
    const ShuffleOperands shuffle = shuffle_of(participant);
    const int32_t source = shuffle.lane + shuffle.distance;
    return shuffled(participant, source, source <= shuffle.limit);
}

static CollectiveResult shuffle_butterfly(Participant participant) {
    const ShuffleOperands shuffle = shuffle_of(participant);
    const int32_t source = shuffle.lane ^ shuffle.distance;
    return shuffled(participant, source, source <= shuffle.limit);
}

static CollectiveResult shuffle_index(Participant participant) {
    const ShuffleOperands shuffle = shuffle_of(participant);
    const int32_t source = shuffle.first | (shuffle.distance & ~shuffle.segment_mask);
    return shuffled(participant, source, source <= shuffle.limit);
}

void decode_shuffle(Decoder *decoder) {
    static const char *const MODES[] = {"up", "down", "bfly", "idx", NULL};
    static CollectiveResult (*const FUNCTIONS[])(Participant) = {shuffle_up, shuffle_down,
                                                                 shuffle_butterfly, shuffle_index};
    Instruction instruction = take_exchange(decoder, MODES, FUNCTIONS, unset_shuffled, PTX_B32,
                                            decoder_take_type(decoder));
    decoder_expect_operands(decoder, 5);
    instruction.sources[SHUFFLE_LANE] =
        decoder_source(decoder, decoder_operand(decoder, 2), PTX_B32);
    instruction.sources[SHUFFLE_BOUNDS] =
        decoder_source(decoder, decoder_operand(decoder, 3), PTX_B32);
    decoder_emit(decoder, instruction);
}

static LaneMask lanes_contributing(Participant participant, uint64_t value) {
    LaneMask lanes = 0;
    FOR_LANES(lane)
        lanes |= participant.warp->contributions[lane] == value ? LANE_BITS[lane] : 0;
    return lanes & participant.present;
}

static CollectiveResult truth(bool condition) {
    return (CollectiveResult){.value = condition ? UINT32_MAX : 0, .flag = condition};
}

static CollectiveResult vote_ballot(Participant participant) {
    return (CollectiveResult){.value = participant.present & ~lanes_contributing(participant, 0)};
}

static CollectiveResult vote_all(Participant participant) {
    return truth(lanes_contributing(participant, 0) == 0);
}

static CollectiveResult vote_any(Participant participant) {
    return truth(lanes_contributing(participant, 0) != participant.present);
}

static CollectiveResult match_any(Participant participant) {
    return (CollectiveResult){.value = lanes_contributing(
                                  participant, participant.warp->contributions[participant.lane])};
}

static CollectiveResult vote_uniform(Participant participant) {
    return truth(match_any(participant).value == participant.present);
}

static CollectiveResult match_all(Participant participant) {
    return vote_uniform(participant).flag
               ? (CollectiveResult){.value = participant.present, .flag = true}
               : truth(false);
}

// For a result that depends on every lane's value.
static Unset unset_combined(Participant participant, CollectiveResult result G_GNUC_UNUSED) {
    Unset unset = {0};
    FOR_ACTIVE_LANES(lane, participant.present)
        unset = unset_join(unset, unset_contribution(participant, lane));
    return unset_computed(unset);
}

// A ballot has a bit for each lane, and one vote that is set can settle "any" or "all".
static Unset unset_voted(Participant participant, CollectiveResult result) {
    const Collective *collective = participant.instruction->detail;
    Unset unset = unset_combined(participant, result);
    LaneMask unknown = 0;
    FOR_ACTIVE_LANES(lane, unset.bits ? participant.present : 0)
        unknown |= unset_contribution(participant, lane).bits ? LANE_BITS[lane] : 0;
    const LaneMask against = lanes_contributing(participant, 0) & ~unknown;
    if (collective->result_for == vote_ballot)
        unset.bits = unknown;
    else if ((collective->result_for == vote_all && against != 0) ||
             (collective->result_for == vote_any && (against | unknown) != participant.present))
        unset.bits = 0;
    return unset;
}

void decode_vote(Decoder *decoder) {
    static const char *const MODES[] = {"ballot", "all", "any", "uni", NULL};
    static CollectiveResult (*const FUNCTIONS[])(Participant) = {vote_ballot, vote_all, vote_any,
                                                                 vote_uniform};
    decoder_emit(decoder, take_exchange(decoder, MODES, FUNCTIONS, unset_voted,
                                        decoder_take_type(decoder), PTX_PRED));
}

void decode_match(Decoder *decoder) {
    static const char *const MODES[] = {"any", "all", NULL};
    static CollectiveResult (*const FUNCTIONS[])(Participant) = {match_any, match_all};
    decoder_emit(decoder, take_exchange(decoder, MODES, FUNCTIONS, unset_combined, PTX_B32,
                                        decoder_take_type(decoder)));
}

// Flipping the sign bit makes signed values compare as unsigned ones.
#define REDUCTION(name, start, step)                                                \
    static CollectiveResult name(Participant participant) {                         \
        G_GNUC_UNUSED const uint32_t flip =                                         \
            participant.instruction->type == PTX_S32 ? 1U << 31 : 0;                \
        uint32_t total = start;                                                     \
        FOR_ACTIVE_LANES(lane, participant.present) {                               \
            const uint32_t value = (uint32_t)participant.warp->contributions[lane]; \
            total = step;                                                           \
        }                                                                           \
        return (CollectiveResult){.value = total};                                  \
    }

REDUCTION(reduce_add, 0, total + value)
REDUCTION(reduce_min, ~flip, (value ^ flip) < (total ^ flip) ? value : total)
REDUCTION(reduce_max, flip, (value ^ flip) > (total ^ flip) ? value : total)
REDUCTION(reduce_and, UINT32_MAX, (total & value))
REDUCTION(reduce_or, 0, total | value)
REDUCTION(reduce_xor, 0, total ^ value)

void decode_reduce(Decoder *decoder) {
    static const char *const MODES[] = {"add", "min", "max", "and", "or", "xor", NULL};
    static CollectiveResult (*const FUNCTIONS[])(Participant) = {
        reduce_add, reduce_min, reduce_max, reduce_and, reduce_or, reduce_xor};
    const PtxType type = decoder_take_type(decoder);
    if (type == PTX_F32)
        decoder_refuse(decoder);
    decoder_emit(decoder, take_exchange(decoder, MODES, FUNCTIONS, unset_combined, type, type));
}

static CollectiveResult elect(Participant participant) {
    const uint32_t leader =
        lanes_first(participant.present ? participant.present : LANE_BITS[participant.lane]);
    return (CollectiveResult){.value = leader, .flag = leader == participant.lane};
}

void decode_elect(Decoder *decoder) {
    decoder_emit(decoder, take_collective(decoder, elect, NULL, PTX_B32));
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
