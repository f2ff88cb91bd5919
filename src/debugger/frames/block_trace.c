#include "debugger/frames/block_trace.h"

#include "ptx/debug_info.h"
#include "ptx/flow.h"
#include "sim/core/block.h"

// A time is a stamp, above this many bits of position.
enum { POSITION_BITS = 24 };
static const uint64_t NOW = UINT64_MAX >> POSITION_BITS;

struct Stretches {
    uint32_t position_count;
    uint32_t *numbers; // of the stretch that each position is in
    GArray *starts;    // of uint32_t
    Slot slot;         // holds a frame's Footprints; NO_SLOT if nothing is stamped
};

typedef struct {
    uint64_t together; // the last time that all of the frame's lanes passed
    uint64_t apart[WARP_SIZE];
} Stamps;

// They lie outside the frame, whose registers must repeat for an endless loop to be proved. A frame
// is used for many calls, and its clock runs on.
typedef struct {
    uint64_t clock;
    Stamps stamps[];
} Footprints;

// A stretch may end in two branches, one for each way out.
static Stretches *find_stretches(const PtxFunction *function) {
    const uint32_t count = function->instructions->len;
    g_autoptr(PtxFlow) flow = ptx_flow_new(function);
    Stretches *stretches = g_new(Stretches, 1);
    *stretches = (Stretches){count, g_new0(uint32_t, count + 1),
                             .starts = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    for (uint32_t i = 0; i <= count; i++) {
        if (i == 0 || i == count || flow->is_target[i] ||
            (ptx_is_branch(ptx_instruction_at(function, i - 1)) &&
             !ptx_is_branch(ptx_instruction_at(function, i))))
            g_array_append_val(stretches->starts, i);
        stretches->numbers[i] = stretches->starts->len - 1;
    }
    return stretches;
}

static Stretches *known_stretches(const Function *function) {
    static GHashTable *known;
    if (!known)
        known = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(known, function))
        g_hash_table_insert(known, (void *)function, find_stretches(function->ptx));
    return g_hash_table_lookup(known, function);
}

const Stretches *stretches_of(const Function *function) {
    return known_stretches(function);
}

uint32_t stretches_start(const Stretches *stretches, uint32_t position) {
    return g_array_index(stretches->starts, uint32_t,
                         stretches->numbers[MIN(position, stretches->position_count)]);
}

typedef struct {
    const Stretches *stretches;
    uint32_t number;
} Probe;

static LaneMask execute_probe(Warp *warp, const Instruction *instruction, LaneMask lanes) {
    const Probe *probe = instruction->detail;
    Footprints **footprints = warp_register(warp, probe->stretches->slot);
    if (!*footprints)
        *footprints =
            g_malloc0(sizeof(Footprints) + probe->stretches->starts->len * sizeof(Stamps));
    Stamps *stamps = &(*footprints)->stamps[probe->number];
    const uint64_t stamp = ++(*footprints)->clock;
    warp->block->instructions--; // the device's clock must not see the debugger
    if (lanes == warp->frame->lanes)
        stamps->together = stamp;
    else
        FOR_ACTIVE_LANES(lane, lanes)
            stamps->apart[lane] = stamp;
    return 0;
}

// Whether it is the first of its stretch's branches, or else runs on into the next stretch.
static bool ends_stretch(const PtxFunction *function, const Stretches *stretches,
                         uint32_t position) {
    const uint32_t *number = &stretches->numbers[position];
    if (!ptx_is_branch(ptx_instruction_at(function, position)))
        return number[1] != *number && position + 1 < stretches->position_count;
    return position == 0 || number[-1] != *number ||
           !ptx_is_branch(ptx_instruction_at(function, position - 1));
}

void footprints_lay(Decoder *decoder) {
    const PtxFunction *function = decoder->function->ptx;
    Stretches *stretches = known_stretches(decoder->function);
    const uint32_t position = position_in(function, decoder->ptx);
    if (stretches->position_count == 0 || ptx_instruction_at(function, position) != decoder->ptx ||
        !ends_stretch(function, stretches, position))
        return;
    if (stretches->slot == NO_SLOT)
        stretches->slot = decoder_new_slot(decoder, false);
    const Probe probe = {stretches, stretches->numbers[position]};
    decoder_emit(decoder, (Instruction){execute_probe, .detail = g_memdup2(&probe, sizeof probe)})
        ->guard = NO_SLOT;
}

static uint64_t stamp_of(const Footprints *footprints, uint32_t stretch, uint32_t lane) {
    return MAX(footprints->stamps[stretch].together, footprints->stamps[stretch].apart[lane]);
}

uint64_t footprints_when(const Stretches *stretches, Walker walker, uint32_t position) {
    if (position >= stretches->position_count)
        return 0;
    const uint32_t stretch = stretches->numbers[position];
    const uint32_t present = stretches->numbers[walker.position];
    if (stretch == present && position <= walker.position)
        return NOW << POSITION_BITS | position;
    if (present == 0 || stretches->slot == NO_SLOT)
        return 0;

    // Stamps from before the first stretch's are left over from earlier calls.
    const Footprints *footprints =
        *(Footprints *const *)(walker.frame->registers + stretches->slot);
    const uint64_t stamp = footprints ? stamp_of(footprints, stretch, walker.lane) : 0;
    if (stamp == 0 || stamp < stamp_of(footprints, 0, walker.lane))
        return 0;
    return stamp << POSITION_BITS | position;
}
